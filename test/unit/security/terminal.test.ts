import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { HOSTILE, HOSTILE_NAME } from "../../harness/hostile-text";
import { type JudgeRequest, type ModelServer, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { commandsIn, rendered } from "../reports/hostile";

const ACTIVE = /[^\P{Cc}\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;
const JUDGE = `openai-compatible:${HOSTILE}`;

const rows = (fields: (index: number) => object) =>
  jsonl(
    Array.from({ length: 6 }, (_, index) => ({
      id: `${HOSTILE} ${index}`,
      input: `${HOSTILE} ${index === 5 ? "Refuse" : index}`,
      tags: [HOSTILE, `${HOSTILE} ${index % 2}`],
      [HOSTILE]: HOSTILE,
      ...fields(index),
    })),
  );

const STEPS = [{ tool: HOSTILE, args: { [HOSTILE]: HOSTILE }, result: HOSTILE }];

const FILES = {
  "qa.jsonl": rows((index) => ({
    output: `${HOSTILE} ${index}`,
    reference: HOSTILE,
    model: `${HOSTILE} ${index % 2}`,
    label: index % 2 === 0,
    checks: index === 0 ? [{ name: HOSTILE, contains: `${HOSTILE}!` }] : [],
  })),
  "pairs.jsonl": rows(() => ({ output_a: HOSTILE, output_b: "b", model_a: HOSTILE, model_b: "b" })),
  "ranks.jsonl": rows(() => ({ outputs: { [HOSTILE]: "a", [`${HOSTILE} 2`]: HOSTILE } })),
  "broken.jsonl": `${rows(() => ({ output: "a", label: HOSTILE }))}{"a": ${HOSTILE}\n`,
  "trace.json": JSON.stringify(STEPS),
  "text.txt": HOSTILE,
};

/** The least that fits a schema, with hostile text wherever text is free. */
function fitting(schema, score: number, place = 0): unknown {
  if (schema.enum) return schema.enum[schema.enum.length === 10 ? score - 1 : place];
  if (schema.anyOf) return fitting(schema.anyOf[0], score);
  if (schema.type === "array") return [fitting(schema.items, score)];
  if (schema.type === "boolean") return false;
  if (schema.type === "integer" || schema.type === "number") return 1;
  if (!schema.properties) return HOSTILE;
  const entries = Object.entries(schema.properties);
  return Object.fromEntries(entries.map(([key, part]) => [key, fitting(part, score)]));
}

describe("hostile text in every command", () => {
  let server: ModelServer;
  let cwd: string;
  let score = 9;

  function respond({ body, text }: JudgeRequest) {
    const schema = body.response_format?.json_schema?.schema;
    if (!schema) return { body: { data: [{ id: HOSTILE }] } };
    if (text.includes("Refuse")) return { status: 400, body: { error: { message: HOSTILE } } };
    return JSON.stringify(fitting(schema, score));
  }

  /** Each line is a command. `JUDGED` stands for the judge's flags, and `TEXT` for hostile text. */
  async function assertInert(...lines: string[]): Promise<void> {
    const judged = ["--judge", JUDGE, "--base-url", server.baseUrl];
    const words = { JUDGED: judged, TEXT: [HOSTILE], NAME: [HOSTILE_NAME] };
    const faults = await Promise.all(
      lines.map(async (line) => {
        const args = line.split(" ").flatMap((word) => words[word] ?? word);
        const { stdout, stderr } = await judgelens(args, { cwd });
        const log = stdout + stderr;
        if (line.includes("--json")) JSON.parse(stdout);
        const live = [...log.split("\n").filter((text) => ACTIVE.test(text)), ...commandsIn(log)];
        if (!log.includes("1+1") || /^\s+at /m.test(log)) live.push(`Did not show it: ${log}`);
        return live.map((text) => `${line}: ${JSON.stringify(text.slice(0, 200))}`);
      }),
    );
    assert.deepEqual(faults.flat(), []);
  }

  before(async () => {
    server = await startModelServer(respond);
    cwd = scratchFolder(FILES);
    await judgelens(
      ["baseline", "qa.jsonl", "--judge", JUDGE, "--base-url", server.baseUrl, "--allow-missing=1"],
      { cwd },
    );
    await judgelens(["runs", "name", "latest", HOSTILE_NAME], { cwd });
    score = 2;
  });
  after(() => server.close());

  it("is inert in what judges a dataset", () =>
    assertInert(
      "run qa.jsonl JUDGED --no-cache --experiment TEXT",
      "run pairs.jsonl JUDGED --store other",
      "run ranks.jsonl JUDGED --store other",
      "run broken.jsonl JUDGED --store other --json",
      "gate qa.jsonl JUDGED --store other --allow-missing 1 --report gate.md",
      "audit qa.jsonl JUDGED --store other",
      "consistency qa.jsonl JUDGED --store other",
    ));

  it("is inert in what judges one text", () =>
    assertInert(
      "grade text.txt JUDGED --store other --reference TEXT",
      "grade text.txt JUDGED --store other --rubric TEXT",
      "pair text.txt trace.json JUDGED --store other",
      "rank text.txt trace.json JUDGED --store other",
      "rag text.txt JUDGED --store other --input TEXT --context TEXT",
      "agent trace.json JUDGED --store other --input TEXT --expect other",
    ));

  it("is inert in what shows runs, datasets, models and mistakes", () =>
    assertInert(
      "runs",
      "runs show latest",
      "compare NAME latest",
      "agreement NAME latest",
      "calibrate qa.jsonl",
      "report latest --against NAME",
      "datasets show qa.jsonl",
      "datasets show ranks.jsonl",
      "datasets show broken.jsonl --json",
      "health JUDGED",
      "run qa.jsonl --samples TEXT",
    ));

  it("is no formula in CSV, and no markup in Markdown", async () => {
    await Promise.all(
      ["run.csv", "run.md"].map((file) => judgelens(["export", "latest", file], { cwd })),
    );
    const read = (name: string) => readFileSync(join(cwd, name), "utf8");
    assert.match(read("run.csv"), /,"'=1\+1/);
    assert.doesNotMatch(read("run.csv"), /(^|,)"?=1\+1/m);
    for (const name of ["run.md", "gate.md"]) {
      assert.match(read(name), /onerror/);
      assert.doesNotMatch(read(name), ACTIVE);
      assert.deepEqual(rendered(read(name)).live, []);
    }
  });
});
