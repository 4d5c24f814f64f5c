// Prints the rows of a Markdown table as they come.

export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHead(...titles) {
    printRow(...titles);
    printRow(...titles.map(() => "---"));
}
