// The example page in Chromium, served from this folder.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import test from "node:test";

import { Course, Simulation, Track } from "trackspace";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

// It runs in the page as well as here.
function digestOfARace({ Course, Simulation, Track }) {
    const simulation = new Simulation(new Course(Track.generate("coaster", { seed: 2 })), 40, { mistakes: 0.5 });
    simulation.step(600);
    return `${simulation.simd} ${simulation.digest()}`;
}

// Waits for the page's race to get going, and then reports what the page shows.
const REPORTER = `<script type="module">
    import * as trackspace from "trackspace";
    const report = (result) => fetch("/report", { method: "POST", body: JSON.stringify(result) });
    addEventListener("error", (event) => report({ error: event.message }));
    const status = document.querySelector("p");
    while (!(parseFloat(status.textContent) > 20 || /Error/.test(status.textContent))) await new Promise(requestAnimationFrame);
    const canvas = document.querySelector("canvas");
    const colours = new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer));
    const lines = [...document.querySelectorAll("li")].map((item) => item.textContent);
    report({ status: status.textContent, lines, colours: colours.size, digest: (${digestOfARace})(trackspace) });
</script>`;

test("the page races bots, and Chromium gives Node's digest", { timeout: 120_000 }, async (context) => {
    const server = createServer(async (request, response) => {
        const path = new URL(request.url, "http://localhost").pathname;
        if (path === "/report") server.emit("report", JSON.parse(Buffer.concat(await request.toArray()).toString()));
        if (!TYPES[extname(path)]) return response.writeHead(404).end();
        response.writeHead(200, { "content-type": TYPES[extname(path)] }).write(readFileSync(`.${path}`));
        response.end(path === "/index.html" ? REPORTER : "");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update"];
    flags.push("disable-sync", "remote-debugging-pipe", `user-data-dir=${mkdtempSync("chromium-")}`);
    if (process.getuid?.() === 0) flags.push("no-sandbox");
    const address = `http://127.0.0.1:${server.address().port}/index.html?cars=8&speed=20`;
    // The open pipe keeps a headless browser running.
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    const browser = spawn(process.env.CHROMIUM ?? "chromium", [...flags.map((flag) => `--${flag}`), address], { stdio });
    context.after(async () => {
        browser.kill();
        await once(browser, "close");
        server.close().closeAllConnections();
    });

    const [shown] = await once(server, "report");
    assert.match(shown.error ?? shown.status, /8 running, simd128/);
    assert.equal(shown.lines.length, 8);
    assert.match(shown.lines[7], /^car \d: \+\d+\.\d s$/);
    assert.ok(shown.colours > 10);
    assert.equal(shown.digest, digestOfARace({ Course, Simulation, Track }));
});
