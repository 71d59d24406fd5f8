import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { cleanEnvironment } from "../../harness/environment";
import { builtFile } from "../../harness/project";
import { scratchFolder } from "../../harness/scratch";

const DIST = dirname(builtFile("dist/cli.cjs", "build"));
const BUNDLES = readdirSync(DIST).filter((name) => name.endsWith(".cjs"));

/** For each heavy package, a text that survives minifying. */
const HEAVY = {
  zod: "$ZodError",
  undici: "UND_ERR_HEADERS_OVERFLOW",
  jinja: "This is not valid Jinja",
  handlebars: "HandlebarsEnvironment",
  yaml: "YAMLParseError",
  ajv: "ajv/dist/runtime",
  "sql.js": "sql-wasm.wasm",
};

const codeOf = (names: string[]) =>
  names.map((name) => readFileSync(join(DIST, name), "utf8")).join("\n");

const heavyIn = (code: string) => Object.keys(HEAVY).filter((name) => code.includes(HEAVY[name]));

/** All the code that Node loads from dist to run the command. */
async function loadedByCommand(...args: string[]) {
  const cwd = scratchFolder({
    "list.cjs": `process.on("exit", () => console.error(JSON.stringify(Object.keys(require.cache))));`,
  });
  const { stderr } = await promisify(execFile)(
    process.execPath,
    ["--require", "./list.cjs", join(DIST, "cli.cjs"), ...args],
    { cwd, env: cleanEnvironment() },
  );
  const names = JSON.parse(stderr).map((path: string) => basename(path));
  assert.ok(names.includes("cli.cjs"));
  return codeOf(BUNDLES.filter((name) => names.includes(name)));
}

/** An `import()` is built as a `require` inside `then(() => …)`. Any other runs with its file. */
const EAGER_REQUIRE = /(?<!then\(\(\)=>[\w$]+\()require\("\.\/([^"]+\.cjs)"\)/g;

/** The extension runs only in an editor, so its chunks are found by reading. */
function loadedByExtension() {
  const names = new Set(["extension.cjs"]);
  for (const name of names) {
    for (const [, chunk] of codeOf([name]).matchAll(EAGER_REQUIRE)) names.add(chunk);
  }
  assert.ok(names.size > 1, "No chunk was found, so the pattern no longer fits the build.");
  return codeOf([...names]);
}

describe("the bundles", () => {
  it("hold every heavy package, so that these tests would notice one", () => {
    assert.deepEqual(heavyIn(codeOf(BUNDLES)), Object.keys(HEAVY));
  });

  // The engine alone is larger than the room that these sizes leave.
  for (const [what, mostBytes, load] of [
    ["activate the extension", 250_000, loadedByExtension],
    ["print the command's help", 120_000, () => loadedByCommand("--help")],
  ] as const) {
    it(`${what} without the engine or a heavy package`, async () => {
      const code = await load();
      assert.deepEqual(heavyIn(code), []);
      assert.ok(code.length <= mostBytes, `It loads ${code.length} bytes.`);
    });
  }

  it("give the extension one UserError class, and the npm package one", () => {
    const classes = BUNDLES.filter((name) => codeOf([name]).includes('name="JudgeLensError"'));
    assert.deepEqual(classes.map((name) => name.startsWith("extension")).sort(), [false, true]);
  });
});
