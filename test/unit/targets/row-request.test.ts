import assert from "node:assert/strict";
import { join } from "node:path";
import { entriesOf } from "../../../src/app/datasets/inspect-dataset";
import { fileSource, textSource } from "../../../src/app/datasets/sources";
import type { Row } from "../../../src/core/datasets/row";
import { withUserTurn } from "../../../src/core/targets/system-prompt";
import { jsonl } from "../../harness/scratch";
import { app, NODE_APP, useProjects } from "./support";

describe("what a row's request is", () => {
  const bench = useProjects();
  const bodies = (model) => bench.server.requests.filter(({ body }) => body.model === model);
  const sent = () =>
    bodies("writer")
      .map(({ body }) => body.messages.map(({ role, content }) => `${role}: ${content}`).join("|"))
      .sort();
  function project(files: object, rows: object[], prompt = Object.keys(files)[0]) {
    const target = { model: "openai-compatible:writer", baseUrl: bench.server.baseUrl };
    return bench.project({ prompt, target }, files, rows);
  }
  const notices = ({ view }) => view.header.notices.join("\n");

  it("follows a prompt that uses no field with the input, and says so", async () => {
    const turns = ["user", "assistant", "user"].map((role, at) => ({ role, content: `${at}` }));
    const rows = [{ question: "Why?" }, { input: turns }];
    const run = await project({ "p.md": "End with {mark}." }, rows).run();
    assert.deepEqual(sent(), [
      "system: End with {mark}.|user: 0|assistant: 1|user: 2",
      "system: End with {mark}.|user: Why?",
    ]);
    assert.match(notices(run), /p\.md uses no field.*system prompt.*\{mark\}/);
  });

  it("keeps such a prompt's roles, and fills its defaults", async () => {
    const text = "---\ninputs: { tone: warm }\n---\nBe {{tone}}.\nuser:\nHi\nassistant:\nHello";
    await project({ "p.prompty": text }, [{ input: "Why?" }]).run();
    assert.deepEqual(sent(), ["system: Be warm.|user: Hi|assistant: Hello|user: Why?"]);
  });

  it("is a system prompt for no row if one row has its field", async () => {
    const rows = [{ input: "A" }, { input: "B", note: "x" }];
    const run = await project({ "p.md": 'Go {{ note | default("on") }}' }, rows).run();
    assert.deepEqual(sent(), ["user: Go on", "user: Go x"]);
    assert.match(notices(run), /p\.md, the target never gets the question .* in 2 rows/);
  });

  it("gives a program the same messages", async () => {
    const files = {
      "p.md": "Help.",
      "app.cjs": app("console.log(row.renderedPrompt.map((m) => m.role + m.content).join())"),
    };
    const { records } = await bench
      .project({ prompt: "p.md", target: { command: NODE_APP } }, files)
      .run();
    assert.equal(records[0].content.output.trim(), "systemHelp.,userWhy?");
  });

  it("stops before any call where the question would not be sent", async () => {
    const asks = "---\ninputs: { ask: Hi }\n---\nHelp.\nuser:\n{{ask}}";
    const cases: [object, object[], RegExp][] = [
      [{ "p.md": "Help." }, [{ city: "Oslo" }], /p\.md: The row on line 1 .* has no "input"/],
      [{ "p.prompty": asks }, [{ input: "Why?" }], /p\.prompty:6:3: .* has no "ask"/],
      [
        { "p.md": "See {city}" },
        [{ input: "A" }, { input: "B", city: "Oslo" }],
        /p\.md:1:6: The row on line 1 .* has no "city"/,
      ],
    ];
    for (const [files, rows, message] of cases)
      await assert.rejects(project(files, rows).run(), message);
    assert.equal(bench.server.requests.length, 0);
  });

  it("fills a promptfoo test's vars, and shows them to the judge", async () => {
    const rows = [{ description: "first", vars: { dish: "soup", description: "hot" } }];
    await project({ "p.md": "{{dish}} {{vars.dish}} {{description}}" }, rows).run();
    assert.deepEqual(sent(), ["user: soup soup hot"]);
    assert.match(bodies("judge")[0].text, /vars\.dish: soup/);
  });

  it("runs one of GitHub's prompt files on its test data under any name", async () => {
    const text =
      "messages:\n- role: user\n  content: Spell {{word}}\ntestData:\n- word: a\n- word: b\nevaluators:\n- string: { contains: zzz }";
    const { cwd, run } = bench.project({}, { "spell.yaml": text });
    const target = { model: "openai-compatible:writer", baseUrl: bench.server.baseUrl };
    const source = fileSource(join(cwd, "spell.yaml"));
    const { records } = await run({ source, suite: { target, judge: "none" } });
    assert.deepEqual(sent(), ["user: Spell a", "user: Spell b"]);
    assert.deepEqual(
      records.map(({ content }) => content.checks.length),
      [1, 1],
    );
  });

  it("sends a Prompty file without roles as the system's, where the provider takes that", async () => {
    await project({ "p.prompty": "Answer {{input}}" }, [{ input: "Why?" }]).run();
    assert.deepEqual(sent(), ["system: Answer Why?"]);
    const system = { role: "system", content: "A" } as const;
    const user = { role: "user", content: "A" } as const;
    for (const model of ["anthropic:a", "gemini:a"]) {
      assert.deepEqual(withUserTurn([system], model), [user]);
      assert.deepEqual(withUserTurn([system, user], model), [system, user]);
    }
  });

  it("offers the tools of a Markdown prompt, and stops at one without a definition", async () => {
    const withTool = (tool: string) =>
      project({ "p.prompt.md": `---\ntools: [${tool}]\n---\n{{input}}` }, [{ input: "Why?" }]);
    await assert.rejects(withTool("search").run(), /p\.prompt\.md:2:9.*"search" has no definition/);
    assert.equal(bench.server.requests.length, 0);
    await withTool("{ name: search, description: Finds }").run();
    assert.equal(bodies("writer")[0].body.tools[0].function.name, "search");
  });

  it("reads a numeric reference as a choice where only one fits, with the same hash", async () => {
    async function read(row: object, reference = "answer") {
      const source = {
        ...textSource("a.jsonl", jsonl([{ question: "?", ...row }])),
        fields: { reference },
      };
      for await (const entry of entriesOf(source)) return entry as Row;
    }
    const choices = ["owl", "cod", "elk", "ant"];
    for (const [row, expected, path] of [
      [{ answer: 0 }, "A"],
      [{ answer: "4" }, "D"],
      [{ answer: 1, subject: "fish" }, "B"],
      [{ answer: 1 }, "B", "answer from 0"],
      [{ answer: 1 }, "A", "answer from 1"],
      [{ answer: 1 }, "1", "answer as written"],
      [{ answer: 1, output: "1" }, "1"],
      [{ answer: 20, choices: [10, 20] }, "20"],
      [{ answer: 1, choices: { 1: "owl", 2: "cod" } }, "1"],
    ] as [object, string, string?][]) {
      const { id, hash, content, doubt } = await read({ choices, ...row }, path);
      const bare = await read({ ...row, choices: undefined });
      assert.deepEqual(
        [content.reference, doubt, id, hash],
        [expected, undefined, bare.id, bare.hash],
      );
    }
    assert.match(
      (await read({ choices: [2, 5], answer: 2 })).doubt,
      /B .*from 1.* or A .*as written/,
    );
    assert.match((await read({ choices, answer: 4 }, "answer from 0")).doubt, /none of its 4/);
  });

  it("stops before any call at a reference that could mean two choices", async () => {
    const rows = [{ input: "?", choices: ["owl", "cod"], gold: 1, output: "cod" }];
    const run = (reference: string) => bench.project({ fields: { reference } }, {}, rows).run();
    await assert.rejects(
      run("gold"),
      /a\.jsonl:1: .*choice B \(gold from 0\) or A \(gold from 1\)/,
    );
    assert.equal(bench.server.requests.length, 0);
    await run("gold from 0");
    assert.match(bodies("judge")[0].text, /<<<REFERENCE[^\n]*\nB\n/);
  });

  const QUIZ = { question: "Which swims?", choices: ["owl", "cod"], target: "B" };

  it("letters a question's choices for the target and the judge, unless a prompt asks", async () => {
    await project({}, [QUIZ]).run();
    await project({ "p.md": "{{input}} {{choices}}" }, [QUIZ]).run();
    assert.deepEqual(sent(), [
      "user: Which swims?\n\nA. owl\nB. cod",
      'user: Which swims? ["owl","cod"]',
    ]);
    assert.match(bodies("judge")[0].text, /A\. owl\nB\. cod/);
  });

  it("reads each layout of choices, and keeps the row's id and hash", async () => {
    const { choices, ...bare } = QUIZ;
    async function read(row: object) {
      for await (const entry of entriesOf(textSource("a.jsonl", jsonl([row])))) return entry as Row;
    }
    const before = await read(bare);
    for (const layout of [
      { options: ["A. owl", "B. cod", "C. elk"] },
      { choices: { label: ["A", "B", "C"], text: ["owl", "cod", "elk"] } },
      { choices: { A: "owl", B: "cod", C: "elk" } },
      { A: "owl", B: "cod", C: "elk" },
    ]) {
      const { id, hash, inputHash, content } = await read({ ...bare, ...layout });
      assert.equal(content.input, "Which swims?\n\nA. owl\nB. cod\nC. elk");
      assert.deepEqual([id, hash], [before.id, before.hash]);
      assert.notEqual(inputHash, before.inputHash);
    }
    const question = "Which? (A) owl (B) cod";
    assert.equal((await read({ question, choices })).content.input, question);
  });
});
