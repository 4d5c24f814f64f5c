// Asks the engine whether it has relaxed SIMD, and whether its multiply-add rounds only once.

/**
 * Assembles a module whose export `f` is the relaxed multiply-add of three numbers.
 * @param {number} type The binary format's code for f32 or f64.
 * @param {number} splat
 * @param {number[]} madd
 * @param {number} extractLane
 */
function multiplyAddModule(type, splat, madd, extractLane) {
    const simd = 0xfd;
    const localGet = 0x20;
    const end = 0x0b;
    const operands = [0, 1, 2].flatMap((local) => [localGet, local, simd, splat]);
    const body = [0, ...operands, simd, ...madd, simd, extractLane, 0, end];
    /** @type {(id: number, entry: number[]) => number[]} */
    const section = (id, entry) => [id, entry.length + 1, 1, ...entry];
    return new Uint8Array([
        ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], // The magic number, and the version.
        ...section(1, [0x60, 3, type, type, type, 1, type]), // The function's type.
        ...section(3, [0]), // The function.
        ...section(7, [1, "f".charCodeAt(0), 0, 0]), // Its export.
        ...section(10, [body.length, ...body]),
    ]);
}

/**
 * True if `multiplyAdd` keeps the bits of the product that rounding it would lose, also among the
 * denormals.
 * @param {(a: number, b: number, c: number) => number} multiplyAdd
 * @param {number} epsilon The gap above 1.
 * @param {number} least The least denormal.
 */
export function isFused(multiplyAdd, epsilon, least) {
    return (
        multiplyAdd(1 + epsilon, 1 - epsilon, -1) === -epsilon * epsilon &&
        multiplyAdd(least, 0.5, least) === 2 * least
    );
}

/**
 * @param {Uint8Array} bytes
 * @param {number} epsilon
 * @param {number} least
 */
async function runsFused(bytes, epsilon, least) {
    if (!WebAssembly.validate(bytes)) return false;
    const { instance } = await WebAssembly.instantiate(bytes);
    return isFused(/** @type {any} */ (instance.exports.f), epsilon, least);
}

export async function hasFusedMultiplyAdd() {
    return (
        (await runsFused(multiplyAddModule(0x7d, 0x13, [0x85, 2], 0x1f), 2 ** -23, 2 ** -149)) &&
        runsFused(multiplyAddModule(0x7c, 0x14, [0x87, 2], 0x21), 2 ** -52, Number.MIN_VALUE)
    );
}
