import assert from "node:assert/strict";
import { textSource } from "../../../src/app/datasets/sources";
import { checkPrompt } from "../../../src/app/prompts/check-prompt";
import { PromptRows } from "../../../src/app/prompts/prompt-rows";
import { asVariable, variableStart } from "../../../src/core/prompts/authoring/variable-syntax";
import { parseTemplate } from "../../../src/core/prompts/parse-template";
import { jsonl } from "../../harness/scratch";

function rowsOf(rows: object[]): Promise<PromptRows> {
  return PromptRows.read(textSource("data.jsonl", jsonl(rows)));
}

async function check(text: string, rows: object[]): Promise<string[]> {
  const { template } = await parseTemplate("a.prompty", text);
  const problems = await checkPrompt(template!, await rowsOf(rows));
  return problems.map(({ line, severity, message }) => `${line} ${severity}: ${message}`);
}

const many = (count: number, row: (index: number) => object) =>
  Array.from({ length: count }, (_, index) => row(index));

describe("checking a prompt against a dataset", () => {
  it("reports every missing variable, with the nearest column", async () => {
    assert.deepEqual(await check("{{Topc}}\n{{audience}}", [{ topic: "a", audit: "b" }]), [
      '1 error: "Topc" is missing from the only row of data.jsonl. Did you mean "topic"?',
      '2 error: "audience" is missing from the only row of data.jsonl. Its columns, nearest first, are "audit", "topic".',
    ]);
  });

  it("counts gaps in the whole dataset, wherever the first one is", async () => {
    const rows = many(1200, (index) => ({
      ...(index === 1100 ? { tpoic: "a" } : { topic: "a" }),
      ...(index >= 2 && { language: "en" }),
    }));
    assert.deepEqual(await check("{{topic}} {{language}}", rows), [
      '1 error: "topic" is missing from 1 of 1,200 rows of data.jsonl, first on line 1101. The nearest column is "tpoic".',
      '1 error: "language" is missing from 2 of 1,200 rows of data.jsonl, first on line 1. Add it there.',
    ]);
  });

  it("accepts a field's standard name", async () => {
    assert.deepEqual(await check("{{input}}", [{ question: "Why?" }]), []);
  });

  it("counts a null as missing", async () => {
    const problems = await check("{{topic}}", [{ topic: "a" }, { topic: null }]);
    assert.deepEqual(problems, [
      '1 error: "topic" is missing from 1 of 2 rows of data.jsonl, first on line 2. Add it there.',
    ]);
  });

  it("accepts a column with a dot in its name where the format can read it", async () => {
    const { template } = await parseTemplate("a.txt", "{{buyer.name}}");
    assert.deepEqual(await checkPrompt(template!, await rowsOf([{ "buyer.name": "Ada" }])), []);
  });

  it("knows placeholders with one brace, and a prompt that uses no field", async () => {
    async function problems(text: string, rows: object[]) {
      const { template } = await parseTemplate("a.txt", text);
      const found = await checkPrompt(template!, await rowsOf(rows));
      return found.map(({ line, column, message }) => `${line}:${column} ${message}`).join();
    }
    const rows = [{ topic: "a", tone: "b" }, { topic: "c" }];
    assert.equal(await problems('{topic} as {"a": 1}', rows), "");
    assert.match(await problems("{topic} {tone}", rows), /^1:10 "tone" is missing from 1 of 2/);
    assert.match(await problems("${input:tpic}", rows), /^1:9 .*Did you mean "topic"/);
    assert.match(await problems("Be kind.", rows), /has no "input"/);
    assert.equal(await problems("Be kind.", [{ input: "a" }]), "");
  });

  it("warns of a tested variable only when no row has it", async () => {
    const text = "Hello {% if vip %}friend{% endif %}";
    assert.deepEqual(await check(text, [{ topic: "a", vip: true }, { topic: "b" }]), []);
    assert.match((await check(text, [{ topic: "a" }])).join(), /^1 warning: "vip" is missing/);
  });

  it("finds a missing part of a field by rendering, and says how far it looked", async () => {
    const rows = many(1001, (index) => ({ buyer: index % 2 ? {} : { name: "Ada" } }));
    const [problem, ...others] = await check("Hello\n{{buyer.name}}", rows);
    assert.match(problem, /^2 error: The row on line 2 .*name.* 500 of the first 1,000 rows\.$/);
    assert.deepEqual(others, []);
  });
});

describe("the rows of a prompt", () => {
  it("keeps only the first, and reads a later one again", async () => {
    const rows = await rowsOf(many(1300, (index) => ({ topic: `t${index}` })));
    assert.equal(rows.first.length, 1000);
    for (const index of [0, 1299, 1298, 1000]) {
      assert.deepEqual((await rows.at(index))?.fields, { topic: `t${index}` });
    }
    assert.equal(await rows.at(1300), undefined);
  });

  it("says why there is none", async () => {
    const rows = await PromptRows.read(textSource("data.jsonl", '{"topic": \n'));
    assert.match(rows.whyEmpty, /^data\.jsonl, line 1: /);
  });
});

describe("where a variable completes", () => {
  const cases: [string, string | undefined][] = [
    ["Dear {{ cus", "cus"],
    ["{{a}} and {{", ""],
    ["{% for item in doc", "doc"],
    ['{{ "x" ~ na', "na"],
    ["{{a}} and cus", undefined],
    ["{% en", undefined],
    ["{% if a %} cus", undefined],
    ["{{ buyer.na", undefined],
    ["{{ buyer | up", undefined],
    ['{{ "some te', undefined],
  ];
  for (const [before, word] of cases) {
    it(before, () => {
      const start = variableStart(before, "prompty");
      assert.equal(start === undefined ? undefined : before.slice(start), word);
    });
  }

  it("writes a name with a space so that the format reads it", async () => {
    for (const [file, format] of [
      ["a.prompt", "dotprompt"],
      ["a.txt", "text"],
    ] as const) {
      const { template } = await parseTemplate(file, `{{${asVariable("First Name", format)}}}`);
      assert.deepEqual(template?.render({ "First Name": "Ada" }), {
        messages: [{ role: "user", content: "Ada" }],
      });
    }
    assert.equal(asVariable("First Name", "prompty"), undefined);
  });
});
