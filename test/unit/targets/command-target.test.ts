import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { scores } from "../../harness/model-server";
import { replying, ROW } from "../rag/replies";
import { app, NODE_APP, useProjects } from "./support";

describe("a command as the target", () => {
  const bench = useProjects();
  const project = (body, target = {}, suite = {}, rows = undefined) =>
    bench.project(
      { target: { command: NODE_APP, ...target }, ...suite },
      { "app.cjs": app(body), "lib/answer.txt": "One." },
      rows,
    );
  const FROM_FILE = 'console.log(fs.readFileSync("lib/answer.txt", "utf8"))';

  it("gets the row as it stands on standard input, and its arguments unchanged", async () => {
    const input = 'Größe "x" $(echo a) `b` %PATH% & {{c}}\n日本';
    const command = `"${process.execPath}" app.cjs 'a b' C:\\dir`;
    const body = "console.log(JSON.stringify([row.input, row.city, process.argv.slice(2)]))";
    const { records } = await project(body, { command }, {}, [{ input, city: "Oslo" }]).run();
    assert.equal(records[0].content.output, JSON.stringify([input, "Oslo", ["a b", "C:\\dir"]]));
  });

  it("has its contexts judged in rag, and is named when it gives none", async () => {
    bench.server.respond = replying();
    const { input, reference, output, contexts } = ROW;
    const reply = JSON.stringify({ output, contexts });
    const body = `console.log(row.id === "a" ? ${JSON.stringify(reply)} : "Plain.")`;
    const rows = ["a", "b"].map((id) => ({ id, input, reference }));
    const { records } = await project(body, {}, { mode: "rag" }, rows).run();
    assert.equal(records[0].outcome.verdict.criteria.faithfulness.score, 0.5);
    assert.match(records[1].outcome.error.message, /^The target gave no "contexts".*Plain\./);
  });

  it("has its steps judged in agent, and says so in another mode", async () => {
    const body =
      'console.log(JSON.stringify({ output: "Done.", steps: [{ tool: "find_order" }] }))';
    assert.equal((await project(body, {}, { mode: "agent" }).run()).scored, 1);
    assert.match(bench.server.requests[0].text, /find_order/);
    assert.match((await project(body).run()).end.notices.join(), /write mode: agent/);
  });

  it("runs every time, while an unchanged output is judged once", async () => {
    const { run, starts, estimate } = project(FROM_FILE);
    assert.equal((await run()).calls, 2);
    assert.equal((await estimate()).calls, 2);
    const { calls, cachedCalls } = await run();
    assert.deepEqual([calls, cachedCalls, starts().length], [1, 1, 2]);
    assert.equal(bench.server.requests.length, 1);
  });

  it("is cached by the contents of its files", async () => {
    const { cwd, run, starts, estimate } = project(FROM_FILE, { files: ["app.cjs", "lib"] });
    const outputs = [];
    for (const text of ["One.", "Two.", "One."]) {
      writeFileSync(join(cwd, "lib/answer.txt"), text);
      const due = (await estimate()).calls;
      const { records, calls } = await run();
      outputs.push([records[0].content.output, due, calls]);
    }
    assert.deepEqual(outputs, [
      ["One.", 2, 2],
      ["Two.", 2, 2],
      ["One.", 0, 0],
    ]);
    assert.equal(starts().length, 2);
  });

  it("keeps no output of files that changed under it", async () => {
    const body = 'fs.appendFileSync("lib/answer.txt", "!"); console.log("Hm.")';
    const { end } = await project(body, { files: "lib" }).run();
    assert.match(end.error.message, /answer\.txt changed during the run/);
    await assert.rejects(
      project("", { files: "gone.py" }).connect(),
      /gone\.py, which is not there/,
    );
  });

  it("adds a changed output to a run without a flip, and an unchanged one not at all", async () => {
    bench.server.respond = (request) => scores(request, request.text.includes("Two.") ? 1 : 10);
    const { cwd, run } = project(FROM_FILE);
    const { view } = await run();
    await run({ amend: { run: view } });
    assert.equal(view.overview().rejudged, 0);
    writeFileSync(join(cwd, "lib/answer.txt"), "Two.");
    await run({ amend: { run: view } });
    assert.deepEqual([view.row("r").score, Boolean(view.row("r").flipped)], [0, false]);
  });

  for (const [what, body, expected] of [
    ["fails", 'console.error("No index."); process.exit(3)', /exited with 3\..*No index\./],
    ["says too much", 'setInterval(() => console.log("x".repeat(1e6)))', /more than 4 MB/],
    ["hangs", "setInterval(() => {}, 1000)", /did not finish within 0\.3 s/],
  ] as const) {
    it(`makes an error of a row on which it ${what}, and is not retried`, async () => {
      const suite = what === "hangs" ? { timeoutSeconds: 0.3 } : {};
      const { error, calls } = await project(body, {}, suite).run();
      assert.match(error.message, /^The target failed\./);
      assert.match(error.message, expected);
      assert.deepEqual([calls, bench.server.requests.length], [1, 0]);
    });
  }

  it("stops the run when there is no such program", async () => {
    const { end } = await project("", { command: "./no-such-program" }).run();
    assert.match(end.error.message, /^The target failed\. Cannot start \.\/no-such-program/);
  });

  it("is ended on a stop, with the processes that it started", async () => {
    const listener = createServer();
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const { port } = listener.address() as AddressInfo;
    const child = `require('net').connect(${port}, '127.0.0.1').resume()`;
    const body = `require("child_process").spawn(process.execPath, ["-e", "${child}"])`;
    const stop = new AbortController();
    const running = project(body).run({ signal: stop.signal });
    const [socket] = await once(listener, "connection");
    listener.close();
    const closed = new Promise((resolve) => socket.on("error", resolve).on("close", resolve));
    stop.abort();
    await closed;
    assert.equal((await running).end.state, "cancelled");
  });

  it("passes no key on to the store", async () => {
    const key = "sk-judge-0123456789";
    const body = `const said = "${key} " + process.env.SHOP_TOKEN;
      if (row.input === "a") console.log(said); else { console.error("Error: " + said); process.exit(1) }`;
    const { cwd, run } = project(body, { version: 1 }, {}, [{ input: "a" }, { input: "b" }]);
    process.env.SHOP_TOKEN = "shop-9876543210";
    const { records } = await run({ key }).finally(() => delete process.env.SHOP_TOKEN);
    assert.equal(records[0].content.output, "[key] [key]");
    assert.match(records[1].outcome.error.message, /Error: \[key\] \[key\]/);
    const stored = readdirSync(join(cwd, ".judgelens"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
    assert.doesNotMatch(stored.join(), /sk-judge|shop-9/);
  });
});
