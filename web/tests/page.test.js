// The demonstration page, under a real mouse in headless Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import test from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { openPage, serve } from "./chromium.js";

const built = (path) => fileURLToPath(new URL(`../../build-web/${path}`, import.meta.url));

test("the page names what is clicked, snaps and lassos", { timeout: 300_000 }, async (context) => {
    const server = await serve(built("demo"));
    context.after(server.close);
    const { send, messages, close } = await openPage();
    context.after(close);
    const exceptions = [];
    messages.on("Runtime.exceptionThrown", ({ params }) =>
        exceptions.push(params.exceptionDetails),
    );
    await send("Runtime.enable");
    await send("Page.enable");
    await send("Emulation.setDeviceMetricsOverride", {
        width: 1280,
        height: 720,
        deviceScaleFactor: 1,
        mobile: false,
    });
    await Promise.all([
        once(messages, "Page.loadEventFired"),
        send("Page.navigate", { url: `${server.address}/index.html` }),
    ]);

    const evaluate = async (expression) =>
        (await send("Runtime.evaluate", { expression, awaitPromise: true })).result.value;
    const text = (id) => evaluate(`document.getElementById("${id}").textContent`);
    const nextFrame = () => evaluate("new Promise(requestAnimationFrame)");
    async function mouse(type, [x, y], more = {}) {
        await send("Input.dispatchMouseEvent", { type, x, y, ...more });
        await nextFrame();
    }
    async function drag(path, modifiers = 0) {
        const held = { button: "left", clickCount: 1, modifiers };
        await mouse("mousePressed", path[0], held);
        for (const place of path.slice(1)) await mouse("mouseMoved", place, held);
        await mouse("mouseReleased", path.at(-1), held);
    }

    while ((await text("status")).startsWith("Loading") && exceptions.length === 0)
        await setTimeout(50);
    assert.deepEqual(exceptions, []);
    assert.match(await text("status"), /^raypick [\d.]+, wasm_(fused|emulated)$/);
    context.diagnostic(await text("status"));

    // `raypick pick` names the same objects at these pixels.
    for (const [place, name] of [
        [[1057, 141], "lighthouse dome"],
        [[645, 150], "house 2 roof"],
        [[600, 650], "nothing"],
        [[520, 305], "pier"],
    ]) {
        await drag([place]);
        assert.equal(await text("click"), name);
        assert.match(await text("click-time"), /^[\d.]+ ms$/);
    }
    const shift = 8;
    await drag(
        [
            [640, 470],
            [740, 465],
            [860, 520],
            [990, 510],
            [1000, 600],
            [660, 560],
        ],
        shift,
    );
    await mouse("mouseMoved", [1035, 332]);
    const { data } = await send("Page.captureScreenshot");
    writeFileSync(built("demo.png"), Buffer.from(data, "base64"));
    assert.equal(await text("lasso"), "buoy 1, buoy 2");
    assert.equal(await text("hover"), "lighthouse door");
    assert.equal(await text("snap"), "vertex at 24.17, 3.60, -7.03");
    assert.deepEqual(exceptions, []);
});
