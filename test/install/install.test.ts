import assert from "node:assert/strict";
import { exec } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { cleanEnvironment } from "../harness/environment";
import { PROJECT_ROOT } from "../harness/project";
import { jsonl, scratchFolder } from "../harness/scratch";

const TSC = join(PROJECT_ROOT, "node_modules", "typescript", "bin", "tsc");
const INSTALL = "npm install --prefer-offline --no-audit --no-fund";

const own = (name: string) => readFileSync(join(PROJECT_ROOT, "test", "install", name));

const LONG_TEXT = "It is so. ".repeat(4000);

const PROJECT = {
  "package.json": '{ "private": true }',
  "sums.jsonl": jsonl([1, 2, 3].map((n) => ({ input: `${n} + 1?`, output: `It is ${n + 1}.` }))),
  "long.jsonl": jsonl([{ input: "Why?", output: LONG_TEXT, reference: LONG_TEXT }]),
  "threads.cjs": `process.on("worker", (one) => one.on("message", (done) =>
    require("node:fs").appendFileSync("threads.log", JSON.stringify(done))));`,
  "ask.prompty": "---\nname: ask\n---\nuser:\n{% if input %}Do {{ input }}{% endif %}",
  "ask.prompt": "---\nname: ask\n---\n{{#if input}}Do {{input}}{{/if}}",
  "program.mts": own("program.mts"),
  "required.cts": own("required.cts"),
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      strict: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      skipDefaultLibCheck: true,
      module: "nodenext",
      target: "es2022",
      types: [],
    },
  }),
};

/** npm is left the user's own settings, as it may need them to reach its registry. */
async function shell(command: string, cwd: string, env = process.env) {
  try {
    return (await promisify(exec)(command, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`, { cause: error });
  }
}

async function packed() {
  const folder = scratchFolder();
  await shell(`npm pack --pack-destination "${folder}"`, PROJECT_ROOT);
  return join(folder, readdirSync(folder)[0]);
}

/** A repository of the files as they stand, so that work not yet committed is tested too. */
async function repository() {
  const folder = scratchFolder();
  const listed = await shell("git ls-files -z --cached --others --exclude-standard", PROJECT_ROOT);
  for (const name of listed.split("\0")) {
    if (name === "" || name === "node_modules" || !existsSync(join(PROJECT_ROOT, name))) continue;
    cpSync(join(PROJECT_ROOT, name), join(folder, name));
  }
  const author = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
  await shell(`git init -q && git add -A && git ${author} commit -qm test`, folder);
  return `git+${pathToFileURL(folder)}`;
}

async function install(source: () => Promise<string>) {
  const folder = scratchFolder(PROJECT);
  await shell(`${INSTALL} "${await source()}"`, folder);
  return folder;
}

describe("installed in an empty folder", () => {
  const sources = { "npm pack": packed, "a git URL": repository };
  const installs = new Map<string, Promise<string>>();

  // The git install is slow, and goes on while the other is tested.
  before(() => {
    for (const [name, source] of Object.entries(sources)) installs.set(name, install(source));
    void Promise.allSettled(installs.values());
  });

  for (const name of Object.keys(sources)) {
    describe(`from ${name}`, () => {
      let folder: string;
      const run = (command: string) => shell(command, folder, cleanEnvironment());
      before(async () => (folder = await installs.get(name)));

      it("holds every bundle that it loads, and nothing of the editor's", () => {
        const modules = join(folder, "node_modules");
        assert.deepEqual(
          readdirSync(modules).filter((one) => !one.startsWith(".")),
          ["judgelens"],
        );
        assert.equal(
          readdirSync(join(modules, "judgelens")).sort().join(" "),
          "CHANGELOG.md LICENSE README.md dist examples package.json",
        );
        const dist = join(modules, "judgelens", "dist");
        const files = readdirSync(dist);
        assert.deepEqual(
          files.filter((file) => /^(extension|panel)/.test(file)),
          [],
        );
        const loaded = files
          .filter((file) => file.endsWith(".cjs"))
          .flatMap((file) => [
            ...readFileSync(join(dist, file), "utf8").matchAll(/"\.\/([\w-]+\.cjs)"/g),
          ])
          .map(([, file]) => file);
        assert.ok(loaded.some((file) => file.startsWith("jinja-")));
        assert.deepEqual(
          loaded.filter((file) => !files.includes(file)),
          [],
        );
      });

      it("judges a dataset with the command", async () => {
        const command = join("node_modules", ".bin", "judgelens");
        const example = join("node_modules", "judgelens", "examples", "maths.jsonl");
        const { summary } = JSON.parse(
          await run(`${command} run sums.jsonl --judge offline --json`),
        );
        assert.equal(summary.scored, 3);
        assert.equal(JSON.parse(await run(`${command} run ${example} --json`)).state, "complete");
      });

      it("measures a heavy row on another thread", async () => {
        const cli = join("node_modules", "judgelens", "dist", "cli.cjs");
        const { rows } = JSON.parse(
          await run(`node --require ./threads.cjs ${cli} run long.jsonl --judge offline --json`),
        );
        assert.equal(rows[0].metrics.rougeL, 1);
        assert.match(readFileSync(join(folder, "threads.log"), "utf8"), /"rougeL":1\b/);
      });

      it("compiles a strict program, which judges through import and require", async () => {
        await run(`node "${TSC}"`);
        const printed = JSON.parse(await run("node program.mjs"));
        assert.deepEqual(printed, { score: 0.5, scored: 3, paired: 3, passRates: [1, 1] });
      });
    });
  }
});
