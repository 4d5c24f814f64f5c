// The package as its users get it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { isFused } from "../../build-web/package/probe.js";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

test("each module is under 400 kB compressed", (context) => {
    for (const name of ["fused", "emulated"]) {
        const { length } = gzipSync(readFileSync(inProject(`build-web/package/${name}.wasm`)));
        context.diagnostic(`${name}.wasm: ${length} bytes`);
        assert.ok(length < 400_000);
    }
});

test("the probe refuses a multiply-add that rounds twice, or that flushes denormals", () => {
    const { abs, fround } = Math;
    const passes = (multiplyAdd) => isFused(multiplyAdd, 2 ** -23, 2 ** -149);
    assert.ok(passes((a, b, c) => fround(a * b + c)));
    assert.ok(!passes((a, b, c) => fround(fround(a * b) + c)));
    assert.ok(!passes((a, b, c) => (abs(a * b + c) < 2 ** -126 ? 0 : fround(a * b + c))));
});

test("the manual's examples print what they say, from the installed tarball", (context) => {
    const folder = mkdtempSync(join(tmpdir(), "raypick user "));
    context.after(() => rmSync(folder, { recursive: true }));
    const env = {
        ...process.env,
        NODE_PATH: "",
        npm_config_cache: join(folder, "cache"),
        npm_config_offline: "true",
        npm_config_update_notifier: "false",
    };
    const run = (program, ...words) =>
        execFileSync(program, words, { cwd: folder, env, encoding: "utf8" });
    writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
    const tarball = run("npm", "pack", "--silent", inProject("build-web/package")).trim();
    run("npm", "install", "--silent", "--no-audit", "--no-fund", `./${tarball}`);
    const three = join(folder, "node_modules/three");
    cpSync(inProject("build-web/demo/three/build/three.module.js"), join(three, "index.js"));
    writeFileSync(join(three, "package.json"), '{ "type": "module", "main": "index.js" }');

    const examples = [
        ...readFileSync(inProject("docs/web.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms),
    ];
    assert.ok(examples.length >= 2);
    for (const [, code] of examples) {
        writeFileSync(join(folder, "example.js"), code);
        const said = Array.from(
            code.matchAll(/^console\.log.*\/\/ (.*)$/gm),
            ([, line]) => `${line}\n`,
        );
        assert.equal(run(process.execPath, "example.js"), said.join(""));
    }
});
