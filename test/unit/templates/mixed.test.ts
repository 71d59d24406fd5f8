import assert from "node:assert/strict";
import { parsed, rendered } from "./prompts";

const ROW = { city: "Oslo", days: 3 };
const FENCE = "```";

async function warningsIn(name: string, text: string) {
  const { template, problems } = await parsed(name, text);
  assert.ok(template);
  return problems.map(({ line, message }) => `${line}: ${message}`).join("\n");
}

describe("another kind of placeholder beside Jinja", () => {
  for (const [name, text, place] of [
    ["a.md", "{% if days %}Plan.{% endif %}\nSee {city}", "2:6"],
    ["a.md", "{# draft #}\nSee ${city}", "2:7"],
    ["a.txt", "{{ days | string }} ${input:city}", "1:29"],
    ["a.md", "{{days+1}} {city}", "1:13"],
    ["a.json", '[["system","{% if days %}Plan.{% endif %}"],\n["user","{city}"]]', "2:11"],
  ]) {
    it(`stops ${JSON.stringify(text)}`, async () => {
      const fault = String(await rendered(name, text, ROW));
      assert.match(fault, new RegExp(`^${place} has "city".*placeholder or just text`));
    });
  }

  it("stops in an included file, unless that is named as Jinja", async () => {
    const files = { "b.md": "See {city}", "b.j2": "See {city}" };
    const fault = await rendered("a.md", 'Hi\n{% include "b.md" %}', ROW, files);
    assert.match(String(fault), /^2:\d+ .*\{city\} in b\.md could be/);
    assert.deepEqual(await rendered("a.md", '{% include "b.j2" %}', ROW, files), [
      "user: See {city}",
    ]);
  });

  it("is text where it is quoted, names no field, or stands in a Jinja file", async () => {
    const text =
      '{% raw %}{city}{% endraw %} `{city}` {town} {{ "{city}".format(city=days) }}{# {city} #}';
    assert.deepEqual(await rendered("a.md", text, ROW), ["user: {city} `{city}` {town} 3"]);
    for (const name of ["a.j2", "a.prompty"]) {
      const messages = await rendered(name, "user:\n{% if days %}{city}{% endif %}", ROW);
      assert.deepEqual(messages, ["user: {city}"]);
    }
  });
});

describe("a comment of Jinja's with no other Jinja", () => {
  it("stays in a sentence, with a warning", async () => {
    const text = "Write {# city #} for a note.\n{{city}}";
    assert.deepEqual(await rendered("a.md", text, ROW), [
      "user: Write {# city #} for a note.\nOslo",
    ]);
    assert.match(await warningsIn("a.md", text), /^1: .*sent as text/);
  });

  it("is left out on lines of its own, and in a Jinja file", async () => {
    assert.deepEqual(await rendered("a.md", "{# a\nb #}\n{{city}}", ROW), ["user: Oslo"]);
    assert.deepEqual(await rendered("a.j2", "In {# a #}{{city}}", ROW), ["user: In Oslo"]);
  });
});

describe("a role's line in a text prompt", () => {
  const block = `${FENCE}yaml\nsystem:\n  os: bsd\n${FENCE}`;

  for (const tag of ["{{city}}", "{{ city | trim }}"]) {
    it(`is text in a closed block of code, beside ${tag}`, async () => {
      assert.deepEqual(await rendered("a.md", `system:\nHelp.\nuser:\n${block}\n${tag}`, ROW), [
        "system: Help.",
        `user: ${block}\nOslo`,
      ]);
      assert.deepEqual(await rendered("a.md", `system:\n${FENCE}\nuser:\n${tag}`, ROW), [
        `system: ${FENCE}`,
        "user: Oslo",
      ]);
    });

    it(`is text as the cue of a transcript, beside ${tag}`, async () => {
      assert.deepEqual(await rendered("a.txt", `User: ${tag}\nAssistant:\n`, ROW), [
        "user: User: Oslo\nAssistant:",
      ]);
      assert.deepEqual(await rendered("a.txt", `User:\n${tag}\nAssistant:\n`, ROW), ["user: Oslo"]);
    });
  }

  it("opens a role in Prompty's blocks of code, as in Prompty", async () => {
    assert.deepEqual(await rendered("a.prompty", `user:\n${block}`), [
      `user: ${FENCE}yaml`,
      `system:   os: bsd\n${FENCE}`,
    ]);
  });
});
