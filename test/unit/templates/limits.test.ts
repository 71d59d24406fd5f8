import assert from "node:assert/strict";
import { RenderCheck } from "../../../src/app/plan/render-check";
import { rendered, templateOf } from "./prompts";

const numbers = (length: number) => Array.from({ length }, (_, index) => index);
const FILES = {
  "a.md": '{% include "b.md" %}',
  "b.md": '{% include "a.md" %}',
  "_a.prompt": "{{> b}}",
  "_b.prompt": "{{> a}}",
  "_node.prompt": "({{name}}{{#each children}}{{> node}}{{/each}})",
};
const ROW = { list: numbers(2000), long: "x".repeat(100_000) };
const MUSTACHE = "---\ntemplate: mustache\n---\n";
const doubled = (start: string, operator: string) =>
  `{% set n = namespace(v=${start}) %}{% for i in range(99) %}{% set n.v = ${operator} %}{% endfor %}{{ n.v }}`;

describe("the limits on rendering", () => {
  const cases: [string, string, RegExp][] = [
    ["a.prompty", '{% include "a.md" %}', /"a.md" and "b.md" include each other/],
    ["a.prompty", "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", /"m" calls itself/],
    ["a.prompty", "{% for i in range(1000000000) %}{% endfor %}", /range of more than/],
    ["a.prompty", "{% for a in list %}{% for b in list %}{% endfor %}{% endfor %}", /steps/],
    ["a.prompty", "{% for a in list %}{{ long }}{% endfor %}", /characters/],
    ["a.prompty", '{{ "a" * 10**10 }}', /characters/],
    ["a.prompty", "{{ [0] * 10**10 }}", /items/],
    ["a.prompty", "{{ 9 ** 999999999 }}", /digits/],
    ["a.prompty", doubled('"a"', "n.v ~ n.v"), /characters/],
    ["a.prompty", doubled("[1]", "n.v + n.v"), /items/],
    ["a.prompty", doubled("3", "n.v * n.v"), /digits/],
    ["a.prompty", '{{ "a" | center(10**10) }}', /characters/],
    ["a.prompty", '{{ "a" | indent(10**10) }}', /characters/],
    ["a.prompty", '{{ "%9999999999s" | format(1) }}', /characters/],
    ["a.prompty", '{{ "{:.999999999f}".format(1) }}', /digits/],
    ["a.prompty", '{{ long.replace("x", long) }}', /characters/],
    ["a.prompt", "{{> a}}", /"_a.prompt" and "_b.prompt" include each other/],
    ["a.prompt", "{{#each list}}{{#each @root.list}}{{/each}}{{/each}}", /steps/],
    ["a.prompt", "{{#each list}}{{#if (json @root.long)}}{{/if}}{{/each}}", /steps/],
    ["a.prompt", "{{#each list}}{{@root.long}}{{/each}}", /characters/],
    ["a.prompty", `${MUSTACHE}{{> a}}`, /include each other/],
    ["a.prompty", `${MUSTACHE}{{#list}}{{#list}}{{/list}}{{/list}}`, /steps/],
  ];
  for (const [name, text, cause] of cases) {
    it(`blame ${name} for ${JSON.stringify(text)}`, async () => {
      const result = (await templateOf(name, `${text}\n`, FILES)).render(ROW);
      assert.ok("fault" in result);
      const { fault } = result;
      assert.match(fault.message, /^The prompt /);
      assert.match(fault.message, cause);
      assert.deepEqual([fault.ofPrompt, fault.line], [true, text.startsWith(MUSTACHE) ? 4 : 1]);
    });
  }

  it("leave room for 10,000 items, and for a partial that includes itself", async () => {
    const row = { list: numbers(10_000) };
    const expected = `${row.list.join()},`;
    const gathered =
      '{% set n = namespace(s="") %}{% for i in list %}{% set n.s = n.s ~ i ~ "," %}{% endfor %}{{ n.s }}';
    assert.deepEqual(await rendered("a.prompty", gathered, row), [`system: ${expected}`]);
    assert.deepEqual(await rendered("a.prompt", "{{#each list}}{{this}},{{/each}}", row), [
      `user: ${expected}`,
    ]);
    const tree = { name: "a", children: [{ name: "b", children: [] }] };
    assert.deepEqual(await rendered("a.prompt", "{{> node}}", tree, FILES), ["user: (a(b))"]);
  });

  it("leave room to cut a long text into many parts", async () => {
    const text = "{% for i in range(0, s | length, 100) %}{{ s[i:i + 100] }}{% endfor %}";
    const s = "ab🙂".repeat(100_000);
    assert.deepEqual(await rendered("a.prompty", text, { s }), [`system: ${s}`]);
  });

  it("stop a run's plan at the first row", async () => {
    const template = await templateOf("a.prompty", '{{ q }}\n{% include "a.md" %}', FILES);
    const variant = { target: { model: "openai:m" }, template, prompt: { path: "a.prompty" } };
    let read = 0;
    async function* rows() {
      while (++read <= 1000)
        yield {
          kind: "row",
          id: `${read}`,
          line: read,
          content: {},
          fields: { q: "?" },
          mapping: { fields: {}, unused: [] },
        };
    }
    const entries = new RenderCheck(variant as never, undefined).from(rows() as never);
    await assert.rejects(entries.next(), /a\.prompty:2:13: The prompt does not end/);
    assert.equal(read, 1);
  });
});
