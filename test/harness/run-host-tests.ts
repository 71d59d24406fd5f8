// Runs test/host/**/*.test.ts inside a real extension host. Usage: npm run test:host -- [PATTERN]
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { openCodeServer } from "./editor/code-server";
import { runDesktopTests } from "./editor/desktop";
import { findEditor } from "./editor/find-editor";
import type { HostEvent, HostJob } from "./host-runner";
import { builtFile, MODEL_EXTENSION, OUTPUT_FOLDER, PROJECT_ROOT } from "./project";
import { scratchFolder } from "./scratch";
import { waitFor } from "./wait";

const TEST_FOLDER = join(PROJECT_ROOT, "test");
const LONGEST_SILENCE_MS = 90_000;
const MARKS = { passed: "✔", failed: "✖", skipped: "-" };

/** Bundles the runner and the tests into `folder`. */
async function bundle(folder: string): Promise<{ runner: string; files: string[] }> {
  const tests = readdirSync(join(TEST_FOLDER, "host"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".test.ts"))
    .map((name) => join("host", name))
    .sort();
  const runner = join("harness", "host-runner.ts");

  await build({
    entryPoints: [runner, ...tests].map((source) => join(TEST_FOLDER, source)),
    outbase: TEST_FOLDER,
    outdir: folder,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    mainFields: ["module", "main"],
    external: ["vscode", "mocha"],
    // CommonJS has no import.meta, from which the harness finds the project's root.
    define: { "import.meta.url": JSON.stringify(import.meta.url) },
  });
  // sql.js looks for this beside the bundle that holds it.
  copyFileSync(builtFile("dist/sql-wasm.wasm", "build"), join(folder, "host", "sql-wasm.wasm"));
  const bundled = (source: string) => join(folder, source.replace(/\.ts$/, ".cjs"));
  return { runner: bundled(runner), files: tests.map(bundled) };
}

/** Prints results as they arrive, until the runner says that it has ended. */
async function follow(resultsFile: string): Promise<HostEvent[]> {
  const events: HostEvent[] = [];
  const nextLine = () => readFileSync(resultsFile, "utf8").split("\n").slice(0, -1)[events.length];
  for (;;) {
    const line = await waitFor("a result from the extension host", nextLine, LONGEST_SILENCE_MS);
    const event: HostEvent = JSON.parse(line);
    if (event.kind === "end") return events;
    events.push(event);
    console.log(`  ${MARKS[event.kind]} ${event.title}`);
    if (event.kind === "failed") console.log(`\n${event.error.replace(/^/gm, "      ")}\n`);
  }
}

async function runInEditor(runner: string, job: HostJob): Promise<HostEvent[]> {
  const editor = await findEditor();
  const launch = {
    folder: scratchFolder(),
    otherExtension: MODEL_EXTENSION,
    env: { JUDGELENS_HOST_JOB: JSON.stringify(job) },
  };
  if (editor.kind === "desktop") {
    const quit = runDesktopTests(editor, launch, runner);
    const [events] = await Promise.all([follow(job.resultsFile), quit]);
    return events;
  }
  const window = await openCodeServer(editor, launch, runner);
  return follow(job.resultsFile).finally(window.close);
}

const { values, positionals } = parseArgs({
  options: { grep: { type: "string", short: "g" } },
  allowPositionals: true,
});
builtFile("dist/extension.cjs", "build");

// Code inside the extension's folder gets the extension's own instance of the vscode API.
mkdirSync(OUTPUT_FOLDER, { recursive: true });
const folder = mkdtempSync(join(OUTPUT_FOLDER, "host-"));
process.once("exit", () => rmSync(folder, { recursive: true, force: true }));

const { runner, files } = await bundle(folder);
const resultsFile = join(folder, "results.jsonl");
writeFileSync(resultsFile, "");
const events = await runInEditor(runner, {
  files,
  resultsFile,
  grep: values.grep ?? positionals[0],
});

const count = (kind: HostEvent["kind"]) => events.filter((event) => event.kind === kind).length;
console.log(
  `\n  ${count("passed")} passing, ${count("failed")} failing, ${count("skipped")} skipped`,
);
if (count("passed") + count("failed") === 0) console.error("  No test ran.");
process.exitCode = count("passed") > 0 && count("failed") === 0 ? 0 : 1;
