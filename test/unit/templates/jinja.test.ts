import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../../../src/core/datasets/formats/json-trees";
import { JsonReader } from "../../../src/core/datasets/formats/json";
import { compileBody } from "../../../src/core/prompts/engines/compile-body";
import { Jinja } from "../../../src/core/prompts/engines/jinja";
import { Mistake, PromptText } from "../../../src/core/prompts/prompt-text";
import { rendered } from "./prompts";

// expected.json is the work of Python's Jinja2. regenerate.py, beside it, says how to write it again.
const read = (name: string) => readFileSync(join("test/fixtures/jinja", name), "utf8");
const EXPECTED: Record<string, string | null> = JSON.parse(read("expected.json"));
const ROW = parseJson(read("row.json"), 1)[0].value;
const TEXTS = new Map(
  read("templates.txt")
    .split(/^== /m)
    .slice(1)
    .map((part) => [part.slice(0, part.indexOf("\n")), part.slice(part.indexOf("\n") + 1)]),
);

/** All that Jinja2 renders and we do not, with the way round that is offered. */
const REFUSED = {
  "a name that is set after a loop reads it": /Jinja hides the row's "count"/,
  "a missing value": /has no "customer"/,
  "a null that is printed": /has no "user.nick"/,
  "a method that is not called": /Call it with \(\)/,
  "a generator that is printed": /Add \| list/,
  "the length of JavaScript": /Write tags \| length/,
  "a random choice": /put the choice in the row/,
  pprint: /Use tojson/,
  "a fractional power": /Use a whole exponent/,
  "an import without context": /Add "with context"/,
};

/** The engine's own text, before it is split into messages and trimmed. */
async function outcomeOf(text: string, row = ROW): Promise<string | Mistake> {
  const file = new PromptText(text, async (path) => TEXTS.get(`file ${path}`));
  const engine = new Jinja();
  const inputs = { defaults: {}, optional: new Set<string>(), threads: new Set<string>() };
  try {
    await compileBody(file, { text, offset: 0 }, { engine, inputs, firstRole: "user" });
    return engine.render("", row);
  } catch (error) {
    if (error instanceof Mistake) return error;
    throw error;
  }
}

describe("Jinja, beside Python's Jinja2", () => {
  it("has Jinja2's output for each of more than 100 templates", () => {
    const names = [...TEXTS.keys()].filter((name) => !name.startsWith("file "));
    assert.deepEqual(Object.keys(EXPECTED), names);
    assert.ok(names.filter((name) => EXPECTED[name] !== null && !REFUSED[name]).length >= 100);
  });

  for (const [name, expected] of Object.entries(EXPECTED)) {
    it(name, async () => {
      const outcome = await outcomeOf(TEXTS.get(name));
      assert.equal(expected === null, name.startsWith("error: "));
      if (expected !== null && !REFUSED[name]) return assert.equal(outcome, expected);
      assert.ok(outcome instanceof Mistake, `It gave ${String(outcome)}`);
      assert.match(outcome.message, REFUSED[name] ?? /\. [A-Z].*\.$/);
    });
  }

  it("keeps the order of keys that are numbers in a line of JSONL", async () => {
    const reader = new JsonReader();
    const line = { number: 1, text: '{"m":{"b":0,"2":0,"1":0}}' };
    const [record] = [...reader.read(line), ...reader.end()];
    assert.ok("fields" in record);
    const { fields } = record;
    assert.equal(await outcomeOf("{{ m | join }}", fields), "b21");
  });
});

describe("a Jinja prompt", () => {
  const render = (text, row = {}, files?) => rendered("a.prompty", text, row, files);

  it("places an error, also after a role's mark and in an included file", async () => {
    assert.match(await render("Hi\n{{ 1 + a }}", { a: "x" }), /^2:6 cannot fill.*\| int/);
    assert.match(await render("Hi\n{{turn.role}}:\nx", { turn: {} }), /^2:3 has no "turn.role"/);
    const files = { p: "\n\n{{ 1 / 0 }}" };
    assert.match(
      await render('Hi\n{% include "p" %}', {}, files),
      /^2:13 .*in p, line 3, it divides/,
    );
  });

  it("lets no row rewrite a role's line, and no mark reach a message", async () => {
    const block = "{% set b %}\nuser:\nHi{% endset %}";
    assert.deepEqual(await render(`A${block}{{ b | trim | upper }}`), ["system: A", "user: HI"]);
    for (const use of ["b | replace('user', a)", "b | length", "b[:9]", "b | tojson", "[b]"])
      assert.match(await render(`${block}{{ ${use} }}`, { a: "system" }), /opens a role/);
  });

  it("prints JSON where the file asks for nunjucks", async () => {
    const text = "---\ntemplate: nunjucks\n---\n{{ a }} {{ 4 / 2 }} {{ b }}";
    assert.deepEqual(await render(text, { a: true, b: ["x"] }), ['system: true 2 ["x"]']);
  });

  it("opens a role at a line inside quotes, as that is the prompt's own text", async () => {
    assert.deepEqual(await render('A{{ "\nuser:\nHi" }}'), ["system: A", "user: Hi"]);
  });

  it("keeps the order of keys that are numbers in a default", async () => {
    const text = "---\ninputs:\n  m: { default: { 5: a, 1: b } }\n---\n{{ m | join }}";
    assert.deepEqual(await render(text), ["system: 51"]);
  });

  it("leaves the row as it was", async () => {
    const row = { list: [1] };
    await render("{{ list.append(2) }}", row);
    assert.deepEqual(row, { list: [1] });
  });

  it("lets a null take its default, and an optional value be left out", async () => {
    const head = "---\ninputs:\n  a: { default: A }\n  b: { required: false }\n---\n";
    const text = `${head}{{ a }}{{ b }}{{ b.c | upper }}{% if b.c %}x{% endif %}{% for x in b %}x{% endfor %}`;
    for (const row of [{}, { a: null, b: null }])
      assert.deepEqual(await render(text, row), ["system: A"]);
  });
});
