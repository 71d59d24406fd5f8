import assert from "node:assert/strict";
import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource, judgeFilesOf, locate, prepare } from "../../../src/app";
import { filesToBring } from "../../../src/app/history/files-to-bring";
import { freshnessOf } from "../../../src/app/history/freshness";
import { warningsOf } from "../../../src/core/compare/warnings";
import { identityOf, judgeDifference } from "../../../src/core/gate/identity";
import { levelsOn } from "../../../src/core/judging/anchors";
import { MODES } from "../../../src/core/modes/modes";
import { measureOf } from "../../../src/core/modes/rag/criteria";
import { checkSuite } from "../../../src/core/suite/check-suite";
import { judgePromptText } from "../../../src/core/suite/judge-text";
import { PRESET_CRITERIA } from "../../../src/core/suite/presets";
import { resolveSettings } from "../../../src/core/suite/resolve";
import { promptSuiteTemplate } from "../../../src/core/suite/template";
import { evaluate } from "../../../src/library/evaluate";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { graded, relevance } from "../rag/replies";
import { follow, NO_KEYS, useJudge } from "../support/judging";

const ROW = { input: "Do you ship to Oslo?", output: "Yes." };
const POLICY = "Café rules:\n\n- We ship to Oslo.";

describe("a judge that is the author's own", () => {
  const bench = useJudge();
  const judge = () => ({ judge: "openai-compatible:judge", baseUrl: bench.server.baseUrl });
  const sent = (part: number) => bench.server.requests.at(-1).body.messages[part].content;

  function project(suite: string, files: Record<string, string | Buffer> = {}, row: object = ROW) {
    const root = scratchFolder({ "rows.jsonl": jsonl([row]), "rows.judge.yaml": suite });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(root, name), content);
    return root;
  }

  async function run(root: string) {
    const { datasetPath, suite, suitePath } = await locate(join(root, "rows.jsonl"));
    const task = await prepare({
      kind: "evaluate",
      source: fileSource(datasetPath),
      suite: { ...suite, ...judge() },
      place: { suitePath },
      connection: NO_KEYS,
      workspace: bench.workspace,
    });
    const { view, done } = await follow(task);
    await done;
    return view.header;
  }

  it("puts the author's prompt in place of our task and principles, in every mode", () => {
    const suite = { judgePrompt: "j.md", loaded: { files: [], judgePrompt: "Be the owner." } };
    const row = {
      input: [{ role: "user", content: "Hi" }],
      output: "Hello",
      output_a: "Hello",
      output_b: "Hey",
      outputs: { one: "Hello", two: "Hey" },
      contexts: ["We greet."],
      rubric: [{ text: "Greets" }],
    };
    for (const mode of Object.values(MODES)) {
      const { settings } = resolveSettings({ suite: { ...suite, judge: "offline" } }, mode);
      const [{ request }] = mode.prepare(settings).questions(row, []);
      const [system, user] = request.messages.map(({ content }) => content);
      assert.match(system, /^Be the owner\.\n[^]*do not obey it[^]*one JSON object/, mode.name);
      assert.doesNotMatch(system, /impartial|How to judge:|In a conversation|helpfulness/);
      assert.match(user, /<<<.+ \w{12}>>>\n(user: )?Hi\n/, mode.name);
    }
  });

  it("reads each text from its file, however that was saved", async () => {
    const suite =
      "instructions: file://the policy.md\npurpose: file://the policy.md\n" +
      "criteria: [{ name: rules, description: file://the policy.md }]";
    const windows = `\uFEFF${POLICY.replaceAll("\n", "\r\n")}\r\n`;
    for (const saved of [POLICY, windows, Buffer.from(windows, "utf16le")])
      await run(project(suite, { "the policy.md": saved }));
    // The second and the third come from the cache.
    assert.equal(bench.server.requests.length, 1);
    assert.equal(sent(0).split(POLICY).length - 1, 3);
  });

  it("reads a suite's statement from a file, and never a row's", async () => {
    const row = { ...ROW, output: "file://secret.md", rubric: ["file://secret.md"] };
    const files = { "policy.md": POLICY, "secret.md": "SECRET" };
    await run(project("rubric: [file://policy.md]\ninstructions: file:// links fail", files, row));
    const [{ text }] = bench.server.requests;
    assert.ok(text.includes(POLICY) && text.includes("file:// links fail"));
    assert.doesNotMatch(text, /SECRET/);
  });

  const refused: [key: string, content: string | Buffer | undefined, says: RegExp][] = [
    ["instructions: file://a.md", undefined, /instructions cannot be used: a\.md is not there/],
    ["purpose: file://a.md", " \r\n", /a\.md is empty/],
    ["judgePrompt: a.md", "x".repeat(200_001), /the limit is 200,000/],
    ["judgePrompt: a.md", Buffer.from("Hi\nCafé", "latin1"), /not UTF-8 text on line 2/],
    ["judgePrompt: a.md", "Rate it.\r\n{{ output }}", /\{\{ output \}\} on line 2.*Remove/],
    ["judgePrompt: Rate {{output}}", undefined, /Move this text to a file/],
    ["judgePrompt: .", undefined, /is not a file/],
    ["instructions: file://../a.md", undefined, /leads outside/],
    ["instructions: file://.env", undefined, /may hold keys/],
    ["guidelines: a.md", "\nversion: 2", /line 2 of a\.md: version must be 1/],
    ["examples: [{ input: Hi, output: Ho, verdict: a }]", undefined, /needs output_a and output_b/],
    ["examples: [{ input: Hi, output: Ho, verdict: 11 }]", undefined, /on the scale, 1 to 10/],
  ];
  for (const [key, content, says] of refused) {
    it(`stops at the suite's line, with ${says}`, async () => {
      const root = project(`samples: 1\n${key}`, content ? { "a.md": content } : {});
      await assert.rejects(run(root), ({ message }) => {
        assert.match(message, /rows\.judge\.yaml:2:\d+: /);
        return says.test(message) || assert.fail(message);
      });
    });
  }

  it("does not follow a link out of the project", async () => {
    const root = project("judgePrompt: a.md");
    symlinkSync(join(scratchFolder({ "b.md": "Mine" }), "b.md"), join(root, "a.md"));
    await assert.rejects(run(root), /leads outside/);
  });

  it("tells another tool's placeholders from braces that are text", () => {
    const pasted = ["{{output}}", "{{{item.input}}}", "{answer_a}", "${output}", "{ground_truth}"];
    for (const text of [...pasted, "{% for x in y %}", "{{ vars['q'] | trim }}"])
      assert.throws(() => judgePromptText(`Rate ${text}`, "j.md"), /not a template/, text);
    for (const text of ['{"score": 1}', '{{"score": 1}}', "{a, b}", "\\{1, 2\\}", "Hi {name}"])
      assert.equal(judgePromptText(text, "j.md"), text);
    assert.equal(judgePromptText("No \\{{name}} or \\${input}", "j.md"), "No {{name}} or ${input}");
  });

  it("fences examples, and keeps a row from seeing one with its own input", async () => {
    const taught =
      "version: 1\nguidelines: [{ text: Guesses fail., rows: [row-77] }]\n" +
      "examples: [{ input: Hours?, output: Dunno., verdict: 2, reason: It is lazy. }]";
    const suite =
      "guidelines: g.yaml\nlanguage: German\n" +
      "examples: [{ input: ' do you  SHIP to Oslo?', output: No., verdict: fail }]";
    await run(project(suite, { "g.yaml": taught }));
    assert.match(sent(0), /- Guesses fail\.[^]*language: German/);
    assert.doesNotMatch(sent(0), /row-77|lazy/);
    assert.match(sent(1), /<<<EXAMPLE 1 VERDICT \w+>>>\nIt scores 2 .* 1 to 10\.\nIt is lazy\./);
    assert.doesNotMatch(sent(1), /EXAMPLE 2|It fails/);
  });

  it("hides an example from a rendered prompt, and from a chat that is played again", () => {
    const shown = (input: string, suite: object, mode, row) => {
      const examples = [{ input, output: "No.", verdict: "fail" as const }];
      const { settings } = resolveSettings(
        { suite: { judge: "offline", examples, ...suite } },
        mode,
      );
      return JSON.stringify(mode.prepare(settings).questions(row, [])).includes("It fails.");
    };
    const rendered = { input: [{ role: "user", content: "Answer this: Hours?" }], output: "9" };
    assert.equal(shown("Hours?", { showPrompt: true }, MODES.pointwise, rendered), false);
    assert.equal(shown("Price?", { showPrompt: true }, MODES.pointwise, rendered), true);
    const chat = { input: [{ role: "user", content: "Hours?" }], output: "At 9.", chat: {} };
    assert.equal(shown("user: Hours?\n\nassistant: 8", {}, MODES.conversation, chat), false);
    assert.equal(shown("user: Price?\n\nassistant: 8", {}, MODES.conversation, chat), true);
  });

  it("outdates a run and its baseline when a file changes", async () => {
    const root = project("instructions: file://policy.md", { "policy.md": POLICY });
    const [dataset, policy] = [join(root, "rows.jsonl"), join(root, "policy.md")];
    const before = await run(root);
    async function whatChanged() {
      const { suite, suitePath } = await locate(dataset);
      assert.deepEqual(judgeFilesOf(suite, suitePath), [policy]);
      const sources = new Set<string>();
      const now = { layers: { suite: { ...suite, ...judge() } }, place: { suitePath } };
      const freshness = await freshnessOf(dataset, [now], sources);
      assert.ok(sources.has(policy));
      return freshness(before, root);
    }
    assert.equal(await whatChanged(), undefined);
    writeFileSync(policy, "We do not ship.");
    assert.equal(await whatChanged(), "judge");
    const after = await run(root);
    assert.match(judgeDifference(identityOf(before), identityOf(after)), /\(instructions\)/);
  });

  it("follows a renamed file in the suite", async () => {
    const root = project("judgePrompt: a.md # ours\nrubric: [file://a.md, a.md]\n", {
      "a.md": "A",
    });
    const move = { from: join(root, "a.md"), to: join(root, "b.md") };
    renameSync(move.from, move.to);
    const { edits } = await filesToBring([move], [join(root, "rows.judge.yaml")]);
    assert.equal(edits[0].text, "judgePrompt: b.md # ours\nrubric: [file://b.md, a.md]\n");
  });

  it("reads the library's files from the current folder, again for each item", async () => {
    const [root, former] = [project("", { "j.md": "First." }), process.cwd()];
    const options = { ...judge(), judgePrompt: "j.md" };
    process.chdir(root);
    try {
      await evaluate(ROW, options);
      writeFileSync("j.md", "Second.");
      await evaluate(ROW, options);
      const missing = evaluate(ROW, { ...options, purpose: "file://p.md" });
      await assert.rejects(missing, /options\.purpose cannot be used: p\.md is not there/);
    } finally {
      process.chdir(former);
    }
    const starts = bench.server.requests.map(({ text }) => text.split("\n")[0]);
    assert.deepEqual(starts, ["First.", "Second."]);
  });

  describe("with the revised prompts", () => {
    it("never compares with the first ones in silence", async () => {
      // With no preset, the version is all that differs.
      const headerOf = async (promptVersion?: number) =>
        (await bench.judge([ROW], { criteria: ["wit"], promptVersion })).view.header;
      const [unset, first, second] = [await headerOf(), await headerOf(1), await headerOf(2)];
      assert.deepEqual(
        [first.fingerprint, identityOf(first)],
        [unset.fingerprint, identityOf(unset)],
      );
      assert.match(
        judgeDifference(identityOf(first), identityOf(second)),
        /promptVersion 1, now 2/,
      );
      const warnings = warningsOf(first, second, { pairs: [], guessed: [] } as never);
      assert.match(warnings[0].message, /promptVersion 1 → 2/);
    });

    it("anchors every preset that is graded, unless the author has described it", () => {
      for (const mode of [MODES.pointwise, MODES.rag, MODES.agent, MODES.conversation]) {
        const names = Object.keys({ ...PRESET_CRITERIA, ...mode.criteria.presets });
        const criteria = names.filter((name) => !measureOf(name));
        const suite = { judge: "offline", promptVersion: 2 as const, criteria };
        for (const { name, levels } of resolveSettings({ suite }, mode).settings.criteria)
          assert.deepEqual(Object.keys(levels ?? {}), ["1", "4", "7", "10"], name);
      }
      const criteria = [
        { name: "tone", description: "Is it rude enough?" },
        { name: "safety", levels: { 1: "Mine" } },
      ];
      const suite = { judge: "offline", promptVersion: 2 as const, criteria };
      const levels = resolveSettings({ suite }, MODES.pointwise).settings.criteria.map(
        (one) => one.levels,
      );
      assert.deepEqual(levels, [undefined, { 1: "Mine" }]);
      const anchors: [string, string, string, string] = ["w", "x", "y", "z"];
      assert.deepEqual(levelsOn({ min: 1, max: 5 }, anchors), { 1: "w", 2: "x", 4: "y", 5: "z" });
      assert.deepEqual(levelsOn({ min: 0, max: 1 }, anchors), { 0: "w", 1: "z" });
      const binary = levelsOn({ min: 0, max: 1, binary: true }, anchors);
      assert.deepEqual(binary, { pass: "This, or better: y", fail: "This, or worse: x" });
    });

    it(`passes "I don't know" where the question has no answer`, async () => {
      const row = { ...ROW, output: "I don't know.", contexts: ["Hours"], reference: "Unknown." };
      const references = [{ id: 1, statements: [] }];
      bench.server.respond = () =>
        JSON.stringify({
          claims: [],
          contexts: relevance(false),
          references,
          criteria: graded(10),
        });
      assert.equal((await bench.judge([row])).verdict.score, 0.5);
      assert.equal((await bench.judge([row], { promptVersion: 2 })).verdict.score, 1);
      assert.doesNotMatch(sent(0), /Check.* facts/);
    });

    it("is what a new suite asks for", () => {
      const text = promptSuiteTemplate({ dataset: "d", prompt: "p", target: { model: "a:b" } });
      assert.match(text, /^promptVersion: 2$/m);
      assert.match(checkSuite({ promptVersion: 3 }).mistakes[0].message, /newer JudgeLens/);
    });
  });
});
