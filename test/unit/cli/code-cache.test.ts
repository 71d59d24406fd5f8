import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cleanEnvironment } from "../../harness/environment";
import { startModelServer } from "../../harness/model-server";
import { builtFile } from "../../harness/project";
import { jsonl, scratchFolder } from "../../harness/scratch";

/** The built launcher in a folder of its own, in front of `command`. */
function install(command: string | Uint8Array) {
  const cwd = scratchFolder({
    "cli.cjs": readFileSync(builtFile("dist/cli.cjs", "build")),
    "command.cjs": command,
    "rows.jsonl": jsonl([{ input: "2 + 2?", output: "4" }]),
  });
  async function start(...args: string[]) {
    const options = { cwd, env: cleanEnvironment() };
    return promisify(execFile)(process.execPath, ["cli.cjs", ...args], options);
  }
  const caches = () => readdirSync(cwd).filter((name) => name.includes(".cache"));
  return { cwd, start, caches };
}

describe("the command's code cache", () => {
  it("is saved by the first run that calls a judge, and accepted by the next", async () => {
    const server = await startModelServer();
    try {
      const { cwd, start, caches } = install(readFileSync(builtFile("dist/command.cjs", "build")));
      const judge = ["--judge", "openai-compatible:m", "--base-url", server.baseUrl];
      await start("run", "rows.jsonl", ...judge);
      const [name, ...others] = caches();
      assert.deepEqual(others, []);
      const saved = statSync(join(cwd, name)).mtimeMs;

      const { stdout, stderr } = await start("run", "rows.jsonl", ...judge, "--no-cache");
      assert.match(stdout, /1 of 1 scored/);
      assert.equal(stderr, "");
      assert.equal(statSync(join(cwd, name)).mtimeMs, saved);
    } finally {
      await server.close();
    }
  });

  it("never runs the code of an earlier version of the same length", async () => {
    const { cwd, start } = install('console.log("old")');
    await start("run");
    writeFileSync(join(cwd, "command.cjs"), 'console.log("new")');
    assert.equal((await start("run")).stdout, "new\n");
  });

  it("is replaced when damaged", async () => {
    const { cwd, start, caches } = install('console.log("whole")');
    await start("run");
    const path = join(cwd, caches()[0]);
    const damaged = readFileSync(path);
    damaged.write("wrong", damaged.indexOf("whole"));
    writeFileSync(path, damaged);

    assert.equal((await start("run")).stdout, "whole\n");
    assert.ok(!readFileSync(path).equals(damaged));
  });
});
