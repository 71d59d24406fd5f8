import assert from "node:assert/strict";
import { join } from "node:path";
import {
  configPromptFiles,
  fileSource,
  inspectDataset,
  type KeyNeed,
  prepare,
  Workspace,
} from "../../../src/app";
import { findSuites } from "../../../src/app/plan/suite-files";
import { scratchFolder } from "../../harness/scratch";
import { requestFor, runConfig, useServer, verdictOf } from "./run";

const NAME = "promptfooconfig.yaml";
const WRITER = "prompts: ['SAY {{text}}']\nproviders: [openai:chat:writer]\n";

function project(config: string, files: Record<string, string> = {}): string {
  return join(scratchFolder({ [NAME]: config, ...files }), NAME);
}

describe("a promptfoo config", () => {
  const held = useServer();
  const model = (name: string) => ({
    model: `openai-compatible:${name}`,
    baseUrl: held.server.baseUrl,
  });
  const sentTo = (name: string) =>
    held.server.requests
      .filter(({ body }) => body.model === name)
      .map(({ body }) => body.messages?.at(-1)?.content);

  it("makes an error of a test that it cannot run, with no call, and runs the others", async () => {
    const { records } = await runConfig(
      project(`${WRITER}tests:
  - { vars: { text: a }, assert: [{ type: contains, value: a }, { type: rouge-n, value: a }] }
  - { vars: { text: b }, assert: [{ type: contains, value: b }] }`),
    );
    assert.deepEqual(records.map(verdictOf), ["error", "pass"]);
    assert.match(JSON.stringify(records[0].outcome), /yaml:4: The assertion \\"rouge-n\\"/);
    assert.deepEqual(sentTo("writer"), ["SAY b"]);
  });

  it("makes an error of such a test in a file of tests alone", async () => {
    const tests = `
- { vars: { input: q }, providerOutput: a, assert: [{ type: contains, value: a }, { type: javascript, value: "false" }] }
- { vars: { input: r }, providerOutput: a, assert: [{ type: contains, value: a }] }`;
    const path = join(scratchFolder({ "tests.yaml": tests }), "tests.yaml");
    const { records } = await runConfig(path, { overrides: { judge: "none" } });
    assert.deepEqual(records.map(verdictOf), ["error", "pass"]);
  });

  it("takes a prompt, a target and a judge in place of its own", async () => {
    const path = project(
      `${WRITER}defaultTest: { options: { provider: "watsonx:unknown" } }
tests:
  - { vars: { text: "{{fruit}}", fruit: figs }, assert: [{ type: llm-rubric, value: Mentions figs }] }`,
      { "other.md": "Write about {{text}}" },
    );
    const prompt = join(path, "../other.md");
    const overrides = { prompt, target: model("other"), judge: model("judge") };
    const { records } = await runConfig(path, { overrides });
    assert.deepEqual(records.map(verdictOf), ["pass"]);
    assert.deepEqual([sentTo("writer"), sentTo("other")], [[], ["Write about figs"]]);
    assert.equal(sentTo("judge").length, 1);
  });

  it("scores given outputs with no provider, filling an assertion from the variables", async () => {
    const { records } = await runConfig(
      project(`defaultTest: { assert: [{ type: icontains, value: "{{river}}" }] }
tests:
  - { vars: { question: In Cairo?, river: Nile }, providerOutput: The Congo }
  - { vars: { question: In Rome?, river: Tiber }, providerOutput: The tiber }`),
    );
    assert.deepEqual(records.map(verdictOf), ["fail", "pass"]);
  });

  it("runs no code and no command without consent", async () => {
    const connection = { key: () => Promise.resolve(undefined) };
    for (const config of [
      `${WRITER}tests: [{ vars: { text: a }, assert: [{ type: javascript, value: "true" }] }]`,
      `${WRITER}tests: [{ vars: { text: a }, options: { transform: output } }]`,
      "prompts: [Hi there]\nproviders: ['exec: node app.js']",
      "prompts: [Hi there]\nproviders: [{ id: echo, transform: output }]",
    ]) {
      await assert.rejects(runConfig(project(config), { connection }), /would execute the code/);
    }
    assert.equal(held.server.requests.length, 0);
  });

  it("makes an error of code that gives no verdict, or is not valid", async () => {
    const { records } = await runConfig(
      project(`${WRITER}tests:
  - { vars: { text: a }, assert: [{ type: not-javascript, value: "output.match(/b/)" }] }
  - { vars: { text: b }, assert: [{ type: javascript, value: "return true;" }] }`),
    );
    assert.deepEqual(records.map(verdictOf), ["error", "error"]);
  });

  it("never fills a target's output as a template or as code", async () => {
    const { records } = await runConfig(
      project(`prompts: ["{% raw %}SAY {{ 7*7 }}{% endraw %}"]
providers: [openai:chat:writer]
tests: [{ assert: [{ type: javascript, value: "output.length === 9" }] }]`),
    );
    assert.deepEqual([records[0].content.output, verdictOf(records[0])], ["{{ 7*7 }}", "pass"]);
  });

  it("asks for a key for the address that it names, as one that is not the provider's", async () => {
    const needs: KeyNeed[] = [];
    const key = (need: KeyNeed) => Promise.resolve(void needs.push(need));
    const config = `prompts: [Hi there]
providers: [{ id: "openai:chat:writer", config: { apiBaseUrl: "${held.server.baseUrl}", apiKey: written-out } }]`;
    await runConfig(project(config), { connection: { key } });
    const { origin } = new URL(held.server.baseUrl);
    assert.deepEqual(
      needs.map((need) => [need.origin, need.official]),
      [[origin, false]],
    );
    assert.equal(held.server.requests[0].headers.authorization, undefined);
  });

  it("stops before any call at a part that it cannot follow, and names its place", async () => {
    const provider = (config: string) =>
      `prompts: [Hi there]\nproviders: [{ id: "openai:chat:writer", config: { ${config} } }]`;
    const refused: [string, RegExp][] = [
      [`${WRITER}extensions: [file://hooks.js:run]`, /yaml:3: "extensions" is not supported/],
      [`${WRITER}tests: file://gone.csv`, /yaml:3: There is no file gone\.csv/],
      [`${WRITER}tests: [{ vars: { text: "file://../outside.txt" } }]`, /yaml:3: .*outside/],
      ["prompts: [file://make.py]\nproviders: [echo]", /yaml:1: The prompt make\.py is not read/],
      ["prompts: ['{{ env.OPENAI_API_KEY }}']\nproviders: [echo]", /could hold a key/],
      ["prompts: ['{{ range.constructor(1)() }}']\nproviders: [echo]", /is not supported/],
      [`${WRITER}tests: [{ assert: [{ type: llm-rubric, value: Kind }] }]`, /yaml:3: .*no judge/],
      [provider("tools: []"), /yaml:2: "tools" is not supported/],
      [provider(`apiBaseUrl: "${held.server.baseUrl}/{{env.HOME}}"`), /Only its start/],
      [provider('apiBaseUrl: "{{env.HOME}}"'), /HOME gives no address/],
    ];
    for (const [config, message] of refused)
      await assert.rejects(runConfig(project(config)), message);
    assert.equal(held.server.requests.length, 0);
  });

  it("stops at a misspelled key, with its line and the fix", async () => {
    const test = (text: string) => `${WRITER}tests:\n  - vars: { text: a }\n    ${text}`;
    const refused: [string, RegExp][] = [
      [test("asserts: [{ type: contains, value: z }]"), /yaml:5: "asserts" .* mean "assert"/],
      [test("assertions: [{ type: contains, value: z }]"), /yaml:5: .* mean "assert"/],
      [test("assret: [{ type: contains, value: z }]"), /yaml:5: .* mean "assert"/],
      [test("assert: [{ type: assert-set, asserts: [] }]"), /yaml:5: .* mean "assert"/],
      [test("assert: [{ type: similar, value: z, treshold: 1 }]"), /mean "threshold"/],
      [test("options: { tranform: output }"), /yaml:5: .* mean "transform"/],
      [`${WRITER}defaultTests: {}`, /yaml:3: .* mean "defaultTest"/],
      [`${WRITER}tests: file://t.csv`, /t\.csv:2: .* mean "__expected"/],
    ];
    for (const [config, message] of refused)
      await assert.rejects(
        runConfig(project(config, { "t.csv": "text,_expected\na,z\n" })),
        message,
      );
    assert.equal(held.server.requests.length, 0);
  });

  const GRADED = `${WRITER}defaultTest: { options: { provider: "openai:chat:judge" } }
tests:
  - { vars: { text: figs }, assert: [{ type: llm-rubric, value: Mentions figs }] }
  - vars: { text: kiwis }
    assert: [{ type: llm-rubric, value: Mentions figs }, { type: contains, value: kiwis }]`;
  const CHECKED = `${WRITER}tests: [{ vars: { text: [a, b] }, assert: [{ type: equals, value: a }] }]`;

  async function gate(config: string, files?: Record<string, string>) {
    const path = project(config, files);
    const workspace = new Workspace(join(path, "../store"));
    const task = await prepare({
      ...(await requestFor(path)),
      workspace,
      cache: "off",
      kind: "gate",
    });
    return (await task.start()).report;
  }

  it("fails a gate with no baseline at any failed assertion, unless a floor allows it", async () => {
    assert.match((await gate(CHECKED)).headline, /^Gate failed\. 1 row fails a check: equals "a"/);
    assert.equal((await gate(CHECKED.replace("[a, b]", "a"))).passed, true);
    const { passed, stages } = await gate(GRADED);
    assert.deepEqual(
      [passed, stages.flatMap(({ rows }) => rows.map(({ line }) => line))],
      [false, [6]],
    );
    assert.equal((await gate(GRADED.replaceAll("kiwis", "figs too"))).passed, true);
    const floor = { "promptfooconfig.judge.yaml": "gate: { floors: { passRate: 0.5 } }" };
    assert.equal((await gate(GRADED, floor)).passed, true);
  });

  it("scores a test 1 or 0, on a scale of 0 to 1, also with a judge", async () => {
    const { runs, records } = await runConfig(project(GRADED));
    const scores = records.map(
      ({ outcome }) => outcome.status === "scored" && outcome.verdict.score,
    );
    assert.deepEqual([scores, runs[0].view.header.settings.scale], [[1, 0], { min: 0, max: 1 }]);
  });

  it("does not speak of a rubric where no assertion is graded", async () => {
    const { runs } = await runConfig(project(CHECKED));
    assert.doesNotMatch(JSON.stringify(runs[0].view.header.notices), /Rubric/);
  });

  it("is found in a folder that has no suite, and names its prompt files", async () => {
    const path = project("prompts: [file://ask.txt, Hi there]\nproviders: [echo]", {
      "ask.txt": "Hi",
    });
    assert.deepEqual(await findSuites(join(path, "..")), [path]);
    assert.deepEqual(await configPromptFiles(path, {}), [join(path, "../ask.txt")]);
  });

  it("tells the editor which files its rows come from, so that an edit makes them stale", async () => {
    const path = project(`${WRITER}tests: [file://more.csv, file://tests/a*.yaml]`, {
      "more.csv": "text\nfirst\n",
      "tests/all.yaml": "- vars: { text: second }",
    });
    const { configFiles, kept } = await inspectDataset(fileSource(path), {}, { keep: true });
    const expected = ["more.csv", "tests/a", "tests/all.yaml"].map((name) =>
      join(path, "..", name),
    );
    assert.deepEqual([configFiles, kept], [expected, undefined]);
  });

  it("estimates the judge's calls without running its code", async () => {
    const path = project(`${WRITER}defaultTest: { options: { provider: "openai:chat:judge" } }
tests:
  - vars: { text: [a, b] }
    assert: [{ type: javascript, value: "process.exit(1)" }, { type: llm-rubric, value: Mentions a }]`);
    const task = await prepare({ ...(await requestFor(path)), kind: "evaluate" });
    assert.equal((await task.estimate())?.calls, 4);
  });
});
