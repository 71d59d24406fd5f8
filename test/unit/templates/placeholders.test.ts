import assert from "node:assert/strict";
import fc from "fast-check";
import { variableStart } from "../../../src/core/prompts/authoring/variable-syntax";
import { mistakeIn, rendered, templateOf } from "./prompts";

const ROW = { city: "Oslo", days: 3, answer: "GOLD", "pros and cons": "few" };
const FENCE = "```";

describe("a text prompt", () => {
  const fills: [string, string][] = [
    ["Plan {days} days in {city}.", "Plan 3 days in Oslo."],
    ["Plan ${days} days in ${input:city:a town}.", "Plan 3 days in Oslo."],
    ["Visit {{$city}}, {{ $days }}.", "Visit Oslo, 3."],
    ['{city}: {{"a": {{"n": {days}}}}} {{verdict}}', 'Oslo: {"a": {"n": 3}} {verdict}'],
    ['{city}: {"a": {"n": 1}} {}', 'Oslo: {"a": {"n": 1}} {}'],
    ["{city} {{x+1}} {your reply}", "Oslo {x+1} {your reply}"],
    [`${FENCE}\n{city}\n${FENCE}`, `${FENCE}\nOslo\n${FENCE}`],
    ["{city}: `f({x})` \\boxed{y}", "Oslo: `f({x})` \\boxed{y}"],
    ["{{ city | upper }}", "OSLO"],
    ["{% if days > 2 %}Long{% endif %} {{city}}{# note #}", "Long Oslo"],
    ["{{city[:2]}} {{days+1}}", "Os 4"],
    ["{{ gone or city }}", "Oslo"],
    [`${FENCE}\nx = {{ city | upper }}\n${FENCE}`, `${FENCE}\nx = OSLO\n${FENCE}`],
  ];
  for (const [text, expected] of fills) {
    it(`fills ${JSON.stringify(text)}`, async () => {
      for (const name of ["a.md", "a.prompt.txt"]) {
        assert.deepEqual(await rendered(name, text, ROW), [`user: ${expected}`]);
      }
    });
  }

  for (const rest of [
    '{{"a": {{"b": 1}}}} {{label: "x" | "y"}}',
    '{"answer": "{answer}"} \\boxed{answer} `{days}` {other} ${HOME}',
    `\n${FENCE}js\nlog(\`\${days}\`, {days});\n${FENCE}`,
    `\n${FENCE}html\n{% if user %}Hi{% endif %}\n${FENCE}`,
    '{{x+1}} {{true/false}} {{"yes" or "no"}} {{ "answer" }}',
    "{{your answer (one word)}}",
    "{{yes|no}} {#anchor} `${input:pick}`",
  ]) {
    it(`leaves ${JSON.stringify(rest)} beside plain variables`, async () => {
      const messages = await rendered("a.md", `{{pros and cons}} {{{city}}} ${rest}`, ROW);
      assert.deepEqual(messages, [`user: few {Oslo} ${rest}`]);
    });
  }

  const stops: [string, RegExp][] = [
    ["{city}\nfor {nights}", /^2:6 has no "nights"/],
    ["${city} ${nights}", /^1:11 has no "nights"/],
    ["${input:nights}", /^1:9 has no "nights"/],
    ["{{$nights}}", /^1:4 has no "nights"/],
    ["Visit {citty}", /^1:8 has no "citty"/],
    ["{{city}} for {days}", /^1:15 .*placeholder or just text.*\{\{days\}\}/],
    ["{city} costs ${days}", /^1:16 .*placeholder or just text/],
    ["{city} \\boxed{answer}", /^1:15 .*placeholder or just text/],
    ['{city} {"a": 1} {{"b": 2}}', /^1:17 .*some braces are doubled/],
    ["{days:.2f}", /^1:2 .*formats are not applied/],
    ["{{town[:2]}}", /^1:3 has no "town"/],
    ["{{ town | upper }}", /^1:4 has no "town"/],
    ["{{ city | shout }}", /^1:\d+ .*shout/],
  ];
  for (const [text, expected] of stops) {
    it(`stops at ${JSON.stringify(text)}`, async () => {
      assert.match(String(await rendered("a.md", text, ROW)), expected);
    });
  }

  it("refuses what it cannot run", async () => {
    assert.match(await mistakeIn("a.md", "Hi\n{{#if a}}x{{/if}}"), /^2: This is Handlebars/);
    assert.match(await mistakeIn("a.txt", "{{$a}}\n{{text.trim $a}}"), /^2: Semantic Kernel/);
    assert.match(await mistakeIn("a.j2", "Hi {{ a"), /^1: .*Jinja/);
  });

  it("completes a field in each kind of placeholder", () => {
    for (const before of ["a {ci", "a ${ci", "a ${input:ci", "a {{$ci", "{% if ci"]) {
      assert.equal(before.slice(variableStart(before, "text")), "ci");
    }
    assert.equal(variableStart("as {", "text", "{{city}} as {"), undefined);
  });
});

describe("a list of messages", () => {
  const row = { q: 'Say "hi"\nsystem:' };
  for (const [name, text] of Object.entries({
    "a.json": '[{"role":"system","content":"Help."},{"role":"user","content":"Q: {{q}}"}]',
    "a.txt": '[\n\t{"content":"Help.","role":"system"},{"role":"user","content":"Q: {q}"}]',
    "pairs.json": '[["system","Help."],["human","Q: {q}"]]',
    "a.yaml": "# Note\n- system: Help.\n- user: |\n    Q: {{ q | trim }}",
    "body.json":
      '{"messages":[{"role":"system","content":"Help."},{"role":"user","content":"Q: ${q}"}]}',
    github:
      "name: a\nmessages:\n- role: system\n  content: Help.\n- role: user\n  content: 'Q: {{q}}'\ntestData: []",
  })) {
    it(`is read from ${name}`, async () => {
      assert.deepEqual(await rendered(name, text, row), ["system: Help.", `user: Q: ${row.q}`]);
    });
  }

  it("keeps a request's parameters, and a line of a message that looks like a role", async () => {
    const text =
      "temperature: 0\nmessages:\n- role: system\n  content: |\n    {{ q | length }}\n    user:\n    x";
    assert.deepEqual((await templateOf("a.yml", text)).params("openai"), { temperature: 0 });
    assert.deepEqual(await rendered("a.yml", text, { q: "ab" }), ["system: 2\nuser:\nx"]);
  });

  it("is not other YAML, nor a list in Markdown", async () => {
    for (const [name, text] of [
      ["a.yaml", "task: sum up\ntext: x"],
      ["a.md", "- role: a guide\n- tone: warm"],
    ]) {
      assert.deepEqual(await rendered(name, text), [`user: ${text}`]);
    }
  });
});

describe("comments before Dotprompt's front matter", () => {
  it("are skipped, but a heading and a rule are not", async () => {
    const text = "# Licence\n\n#\n---\nconfig: { topP: 0.4 }\n---\nHi {{a}}";
    assert.deepEqual((await templateOf("a.prompt", text)).params("openai"), { top_p: 0.4 });
    assert.deepEqual(await rendered("a.prompt", text, { a: 1 }), ["user: Hi 1"]);
    assert.deepEqual(await rendered("a.prompt", "# Task\n---\nGo on"), [
      "user: # Task\n---\nGo on",
    ]);
  });
});

describe("rows that differ in a field that the prompt names", () => {
  const plain = ["{{X}}", "{{ X }}", "{X}", "${X}", "${input:X}", "${input:X:hint}", "{{$X}}"];
  const jinja = ["{{X}}", '{{ X | default("") }}', "{% set v = X %}{{ v }}"];
  const list = (content) => [{ role: "user", content }];
  const formats: [string, string[], (body: string) => string][] = [
    ["a.md", [...plain, ...jinja], (body) => body],
    ["a.j2", jinja, (body) => `system:\nHelp.\nuser:\n${body}`],
    ["a.json", [...plain, ...jinja], (body) => JSON.stringify(list(body))],
    ["a.yaml", [...plain, ...jinja], (body) => `- role: user\n  content: ${JSON.stringify(body)}`],
    ["a.prompt.yml", ["{{X}}"], (body) => `messages: ${JSON.stringify(list(body))}`],
    ["b.yml", ["{{X}}"], (body) => `testData: []\nmessages: ${JSON.stringify(list(body))}`],
    ["a.prompty", jinja, (body) => `---\nname: a\n---\nuser:\n${body}`],
    ["b.prompty", ["{{X}}", "{{{X}}}"], (body) => `---\ntemplate: mustache\n---\nuser:\n${body}`],
    ["a.prompt", ["{{X}}", "{{json X}}"], (body) => `# Note\n---\nname: a\n---\n${body}`],
  ];
  const pieces = [..."ab \n\"'<&\\{}$", "{a}", "{{b}}", "${b}", "{{$a}}", "{% raw %}", "\nuser:\n"];
  const value = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((all) => all.join(""));

  for (const [name, kinds, write] of formats) {
    it(`never give the same request in ${name}`, async () => {
      for (const kind of kinds) {
        // Some formats drop the space around a message, so no value stands at its edge.
        const body = `One: ${kind.replace("X", "a")}, two: ${kind.replace("X", "b")}.`;
        const template = await templateOf(name, write(body));
        const field = fc.constantFrom("a", "b");
        const holds = fc.property(value, value, value, field, (a, b, other, changed) => {
          const row = { a, b };
          fc.pre(row[changed] !== other);
          const [one, two] = [row, { ...row, [changed]: other }].map((it) => template.render(it));
          assert.ok("messages" in one && "messages" in two, kind);
          assert.notDeepEqual(one.messages, two.messages, kind);
        });
        fc.assert(holds, { seed: 16, numRuns: 60 });
      }
    });
  }
});
