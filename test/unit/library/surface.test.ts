import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { suiteSchema } from "../../../src/core/suite/schema";
import { cleanEnvironment } from "../../harness/environment";
import { startModelServer } from "../../harness/model-server";
import { builtFile } from "../../harness/project";
import { scratchFolder } from "../../harness/scratch";
import { library, LIBRARY_FILE } from "./built";

const VALUES =
  "JudgeLensError align compare compareJudges evaluate evaluateDataset gate generate improve " +
  "nameFailures registerCheck registerMetric registerProvider report setBaseline";

const TYPES =
  "AlignOptions Alignment Amount Answer BaselineReport Budget Change Check CheckEntry " +
  "CheckOutcome Comparison Criterion DatasetOptions Evaluation Failures FailuresOptions Fault " +
  "GateOptions GateReport GateStage GenerateOptions Generation ImproveOptions Improvement " +
  "Interval Item JudgesOptions JudgesReport Mean Message Metric Mode ModelSpec Options Provider " +
  "ProviderReply ProviderRequest RowResult Run RunEvent RunStart Scale Spending StandardItem " +
  "Statement Summary Winner";

describe("the library's surface", () => {
  const declarations = readFileSync(builtFile("dist/library.d.cts", "build"), "utf8");
  const found = (pattern: RegExp, text = declarations) =>
    Array.from(text.matchAll(pattern), ([, name]) => name).sort();

  it("has just the names that are promised", () => {
    assert.equal(Object.keys(library).sort().join(" "), VALUES);
    assert.equal(found(/^export declare \w+ (\w+)/gm).join(" "), VALUES);
    assert.equal(found(/^export (?:interface|type) (\w+)/gm).join(" "), TYPES);
  });

  it("rejects a mistake under the name that it exports", async () => {
    for (const options of [null, { store: false }, { store: "" }]) {
      await assert.rejects(library.compare("one", "other", options as never), {
        name: "JudgeLensError",
        message: /options of compare/,
      });
    }
  });

  it("has types that import nothing, and code that knows no editor", () => {
    assert.doesNotMatch(declarations, /^import |import\(/m);
    assert.doesNotMatch(readFileSync(LIBRARY_FILE, "utf8"), /(require|import)\("vscode"\)/);
  });

  it("declares no option that a suite lacks, but for its own few", () => {
    const options = declarations.slice(
      declarations.indexOf("export interface Options"),
      declarations.indexOf("// Results"),
    );
    const own = found(/^ {2}(\w+)\?:/gm, options).filter((key) => !(key in suiteSchema.shape));
    assert.deepEqual(
      [...new Set(own)],
      "add allowCode base cache failure keys like more rows seed signal startOver store write".split(
        " ",
      ),
    );
  });

  it("prints nothing, writes nothing and lets the process end", async () => {
    const server = await startModelServer();
    const cwd = scratchFolder();
    const program = `
      const { evaluate, evaluateDataset } = require(process.argv[1]);
      const options = { judge: "openai-compatible:m", baseUrl: process.argv[2], checks: [{ regex: "4" }] };
      const item = { input: "2 + 2?", output: "4" };
      process.exitCode = 3;
      (async () => {
        const one = await evaluate(item, options);
        for await (const event of evaluateDataset([item], options)) {
          if (event.type === "end" && event.run.summary.score === one.score) process.exitCode = 0;
        }
      })();`;
    try {
      const output = await promisify(execFile)(
        process.execPath,
        ["-e", program, LIBRARY_FILE, server.baseUrl],
        { cwd, env: cleanEnvironment(), timeout: 20_000 },
      );
      assert.deepEqual({ ...output }, { stdout: "", stderr: "" });
      assert.equal(server.requests.length, 2);
      assert.deepEqual(readdirSync(cwd), []);
    } finally {
      await server.close();
    }
  });
});
