// Serves a folder on the loopback address, and drives headless Chromium by its DevTools protocol.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFile, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";

const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

export async function serve(folder) {
    const server = createServer((request, response) => {
        const { pathname } = new URL(request.url, "http://127.0.0.1");
        readFile(join(folder, pathname), (error, bytes) => {
            const type = types[extname(pathname)] || "application/octet-stream";
            response.writeHead(error ? 404 : 200, { "content-type": type }).end(bytes);
        });
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return { address: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}

export async function openPage() {
    const profile = mkdtempSync(join(tmpdir(), "raypick-chromium-"));
    const flags = [
        "--headless",
        "--remote-debugging-pipe",
        `--user-data-dir=${profile}`,
        "--disable-background-networking",
        "--use-angle=swiftshader", // WebGL runs on the CPU.
        "--enable-unsafe-swiftshader",
        ...(process.getuid() === 0 ? ["--no-sandbox"] : []), // Chromium has no sandbox for root.
    ];
    const program = process.env.RAYPICK_CHROMIUM || "chromium-headless-shell";
    const child = spawn(program, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    const exited = once(child, "exit");

    // Each message is JSON, and ends in a zero. A reply has the id of its request.
    const messages = new EventEmitter();
    let unread = "";
    child.stdio[4].setEncoding("utf8").on("data", (text) => {
        const parts = (unread + text).split("\0");
        unread = parts.pop();
        for (const message of parts.map((part) => JSON.parse(part)))
            messages.emit(message.method || `reply ${message.id}`, message);
    });
    let lastId = 0;
    async function send(method, params, sessionId) {
        const id = ++lastId;
        child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
        const [reply] = await Promise.race([once(messages, `reply ${id}`), exited.then(() => [])]);
        if (!reply || reply.error)
            throw new Error(`${method}: ${reply ? reply.error.message : "Chromium stopped"}`);
        return reply.result;
    }

    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
    return {
        messages,
        send: (method, params) => send(method, params, sessionId),
        async close() {
            child.stdio[3].write(`${JSON.stringify({ id: 0, method: "Browser.close" })}\0`);
            await exited;
            rmSync(profile, { recursive: true, maxRetries: 5 });
        },
    };
}
