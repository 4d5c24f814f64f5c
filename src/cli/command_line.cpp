#include "cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <sstream>

#include "base/system/files.hpp"
#include "io/printable.hpp"
#include "raypick/system.hpp"

namespace raypick::cli {
namespace {

CLI::Option* add_value(CLI::App& command, const char* names, std::string_view help,
                       Options::Store store) {
    // CLI11 puts the option's name before the message of a ValidationError.
    const auto store_or_refuse = [store = std::move(store)](const std::string& text) {
        if (text.empty()) throw CLI::ValidationError("the value is empty");
        try {
            store(text);
        } catch (const UsageError& error) {
            throw CLI::ValidationError(error.what());
        }
    };
    return command.add_option(names, CLI::callback_t(), std::string(help))->each(store_or_refuse);
}

// CLI11 would say only that a command is required.
void check_command_name(std::span<const Command> commands, const std::string& word) {
    std::vector<std::string> names;
    for (const Command& command : commands) names.emplace_back(command.name);
    if (std::count(names.begin(), names.end(), word) > 0) return;
    throw UsageError(
        (word.empty() ? "a command is required" : io::excerpt(word) + " is not a command") +
        ": start with one of " + joined(names, ", "));
}

bool takes_value(const CLI::App& command, const std::string& name) {
    const CLI::Option* const option = command.get_option_no_throw(name);
    return option != nullptr && option->get_items_expected_max() > 0;
}

// No option starts with a digit, so CLI11 takes "-1.obj" for an operand.
bool is_operand(std::string_view word) {
    return word.size() < 2 || word[0] != '-' || (word[1] >= '0' && word[1] <= '9');
}

// Returns the length of the option's name in `word` if it takes a value, and else npos. Short flags
// may come before the name, as in -qo.
std::size_t find_value(const CLI::App& command, const std::string& word) {
    if (word.starts_with("--")) {
        const std::string name = word.substr(0, word.find('='));
        return takes_value(command, name) ? name.size() : std::string::npos;
    }
    for (std::size_t i = 1; i < word.size(); ++i) {
        if (takes_value(command, {'-', word[i]})) return i + 1;
    }
    return std::string::npos;
}

struct MendedWords {
    std::vector<std::string> words;
    // CLI11 gives "--pixel=" the next word as its value. If parsing then fails, this is the cause.
    std::string empty_option;
};

// Rewrites the words of a command, which start with its name. As they stand, CLI11 would keep the
// "=" of -o=FILE in the value, and would refuse operands on both sides of "--".
MendedWords mend_words(const CLI::App& command, const std::vector<std::string>& words) {
    MendedWords mended{{words[0]}, {}};
    std::vector<std::string> operands;
    auto next = words.begin() + 1;
    while (next != words.end() && *next != "--") {
        std::string word = *next++;
        if (is_operand(word)) {
            operands.push_back(word);
            continue;
        }
        const std::size_t end = find_value(command, word);
        const std::string name = word.substr(0, end);
        const bool is_short = !word.starts_with("--");
        const bool is_empty = word == name + '=';
        const bool takes_next = end != std::string::npos && (word == name || is_empty);
        if (takes_next && (next == words.end() || (is_short && is_empty))) {
            throw UsageError(name + ": the value is " + (is_empty ? "empty" : "missing"));
        }
        if (is_empty && mended.empty_option.empty()) mended.empty_option = name;
        if (is_short && word.starts_with(name + '=')) word.erase(end, 1);
        mended.words.push_back(word);
        if (takes_next) mended.words.push_back(*next++);
    }
    if (next != words.end()) {
        mended.words.push_back(*next++);
        operands.insert(operands.end(), next, words.end());
    }
    mended.words.insert(mended.words.end(), operands.begin(), operands.end());
    return mended;
}

std::string explain(const CLI::App& program, const CLI::ParseError& error) {
    // For a misspelt option, CLI11 would report only that the right one is missing.
    for (const std::string& word : program.remaining(true)) {
        if (word.starts_with('-') && word != "--")
            return io::excerpt(word) + " is not an option here";
    }
    // For a repeated one, it would say "At Most 1 required but received 2".
    for (const CLI::App* command : program.get_subcommands()) {
        for (const CLI::Option* option : command->get_options()) {
            const bool takes_one = option->nonpositional() && option->get_multi_option_policy() ==
                                                                  CLI::MultiOptionPolicy::Throw;
            if (takes_one && option->count() > 1) return option->get_name() + " is given twice";
        }
    }
    return error.what();
}

}  // namespace

Option& Option::required() {
    option_->required();
    return *this;
}

Option& Option::repeatable() {
    option_->take_all();
    return *this;
}

Option& Option::needs(Option other) {
    option_->needs(other.option_);
    return *this;
}

Option& Option::excludes(Option other) {
    option_->excludes(other.option_);
    return *this;
}

void Options::operands(const char* form, std::string_view help, Store store) {
    add_value(*command_, form, help, std::move(store))
        ->required()
        ->expected(1, -1)
        ->allow_extra_args();
}

Option Options::flag(const char* names, std::string_view help, bool& target) {
    return Option(
        command_->add_flag(names, target, std::string(help))->option_text(" ")->group(heading_));
}

Option Options::value(const char* names, std::string_view form, std::string_view help,
                      Store store) {
    return Option(add_value(*command_, names, help, std::move(store))
                      ->option_text(std::string(form))
                      ->group(heading_));
}

Option Options::file(const char* names, std::string_view form, std::string_view help,
                     std::filesystem::path& target) {
    return value(names, form, help,
                 [&target](std::string_view text) { target = base::path_of(text); });
}

Option Options::input_file(const char* names, std::string_view form, std::string_view help,
                           std::filesystem::path& target) {
    return value(names, form, help, [&target, inputs = inputs_](std::string_view text) {
        target = inputs->emplace_back(base::path_of(text));
    });
}

Request parse_command_line(std::span<const Command> commands, std::vector<std::string> words) {
    CLI::App program("raypick finds what pixels and rays hit in 3D models, fast and exactly.",
                     "raypick");
    program.set_help_flag("-h,--help", "Show this help");
    program.set_version_flag("--version", "raypick " + std::string(version()), "Show the version");
    program.allow_windows_style_options(false);
    program.require_subcommand(1);
    program.get_formatter()->label("SUBCOMMAND", "COMMAND");
    program.get_formatter()->label("Positionals", "Arguments");
    program.get_formatter()->column_width(28);
    program.footer(
        "Examples:\n"
        "  raypick render model.glb -o view.png\n"
        "  raypick pick model.glb --pixel 960,540\n"
        "  raypick pick --help");

    Request request;
    for (const Command& command : commands) {
        Options options(*program.add_subcommand(command.name, command.summary)
                             ->group("Commands")
                             ->footer(std::string("Examples:\n") + command.examples)
                             ->callback([&] { request.command = &command; }));
        command.add_options(options);
    }

    if (!words.empty() && words[0] == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    const std::string first = words.empty() ? "" : words[0];
    std::string empty_option;
    if (first != "-h" && first != "--help" && first != "--version") {
        check_command_name(commands, first);
        MendedWords mended = mend_words(*program.get_subcommand(first), words);
        words = std::move(mended.words);
        empty_option = mended.empty_option;
    }
    try {
        std::reverse(words.begin(), words.end());  // CLI11 takes words off the back.
        program.parse(words);
    } catch (const CLI::Success& help_or_version) {
        std::ostringstream text;
        program.exit(help_or_version, text);
        request.text = text.str();
    } catch (const CLI::ParseError& error) {
        throw UsageError(empty_option.empty() ? explain(program, error)
                                              : empty_option + ": the value is empty");
    }
    return request;
}

}  // namespace raypick::cli
