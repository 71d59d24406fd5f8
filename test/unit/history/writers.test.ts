import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { Workspace } from "../../../src/app/workspace/workspace";
import { judgelens } from "../../harness/command";
import { cleanEnvironment } from "../../harness/environment";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";
import { numberedRows } from "../support/judging";

function openWindow(root: string, title: string) {
  const script = fileURLToPath(new URL("window.ts", import.meta.url));
  const child = spawn(process.execPath, ["--import=tsx", script, root, title], {
    env: cleanEnvironment(),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  let output = "";
  child.stdout.on("data", (chunk) => (output += chunk));
  const written = () =>
    output
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  async function close() {
    child.stdin.end();
    return (await closed)[0];
  }
  return { written, close };
}

describe("two windows and the command on one store", () => {
  const cwd = scratchFolder({ "rows.jsonl": jsonl(numberedRows(5)) });
  const index = join(cwd, ".judgelens", "index-v1.sqlite");
  const list = () => new RunCatalog(new Workspace(cwd)).list();
  let written: [runId: string, name: string][];

  before(async () => {
    const windows = [openWindow(cwd, "left"), openWindow(cwd, "right")];
    const counts = () => windows.map((window) => window.written().length);
    let codes;
    try {
      await waitFor("both windows", () => counts().every((count) => count > 0));
      const atStart = counts();
      const run = await judgelens(["run", "rows.jsonl", "--judge", "offline", "--json"], { cwd });
      const { runId } = JSON.parse(run.stdout);
      await Promise.all([
        judgelens(["runs", "name", runId, "command"], { cwd }),
        judgelens(["runs", "pin", runId], { cwd }),
      ]);
      await waitFor("more runs", () => counts().every((count, n) => count > atStart[n] + 2));
      written = [[runId, "command"]];
    } finally {
      codes = await Promise.all(windows.map((window) => window.close()));
    }
    assert.deepEqual(codes, [0, 0]);
    written.push(...windows.flatMap((window) => window.written()));
  });

  it("lose no run, name or pin", async () => {
    assert.deepEqual(
      (await list()).map((run) => [run.runId, run.name, run.pinned, run.state, run.scored]).sort(),
      written.map(([runId, name]) => [runId, name, true, "complete", 5]).sort(),
    );
  });

  const harms = {
    deleted: () => rmSync(index),
    emptied: () => writeFileSync(index, ""),
    "cut short": () => writeFileSync(index, readFileSync(index).subarray(0, 5000)),
    "changed in a way that SQLite accepts": () => {
      const text = readFileSync(index, "latin1").replaceAll("scored", "scared");
      writeFileSync(index, text, "latin1");
    },
  };
  for (const [harm, inflict] of Object.entries(harms)) {
    it(`lose nothing when the index is ${harm}`, async () => {
      const before = await list();
      inflict();
      assert.deepEqual(await list(), before);
      assert.match(readFileSync(index, "latin1"), /^SQLite format 3[^]*scored/);
    });
  }
});
