import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadPrompt } from "../../../src/app/prompts/load-prompt";
import { mistakeIn, parsed, rendered, templateOf } from "./prompts";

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

describe("a prompt in a provider's own form", () => {
  const turn = { role: "user", content: "See {{city}}" };
  const system = "Plan {{days}}.";
  const parts = [{ text: turn.content }];
  const json = JSON.stringify;
  for (const [name, text] of Object.entries({
    "anthropic.json": json({ messages: [turn], system }),
    "blocks.json": json({ system: [{ type: "text", text: system }], messages: [turn] }),
    "gemini.json": json({
      systemInstruction: { parts: [{ text: system }] },
      contents: [{ parts }],
    }),
    "sdk.json": json({
      contents: [{ role: "user", parts }],
      config: { systemInstruction: system },
    }),
    "gemini.yaml": `system_instruction: { parts: { text: "${system}" } }\ncontents:\n- parts: ${json(parts)}`,
    "responses.json": json({ instructions: system, input: [turn] }),
    "responses.yaml": `instructions: ${system}\ninput:\n- role: user\n  content: See {{city}}`,
    "skprompt.txt":
      '<message role="system">Plan {{$days}}.</message>\n<message role="user">See {{$city}}</message>',
  })) {
    it(`is read from ${name}`, async () => {
      assert.deepEqual(await rendered(name, text, ROW), ["system: Plan 3.", "user: See Oslo"]);
      assert.equal(await warningsIn(name, text), "");
    });
  }

  it("keeps Gemini's parameters and tools", async () => {
    const tools = [{ functionDeclarations: [{ name: "map", description: "Draws a map." }] }];
    const body = { contents: [{ parts }], generationConfig: { maxOutputTokens: 7 }, tools };
    const template = await templateOf("a.json", json(body));
    assert.deepEqual(template.params("openai"), { max_tokens: 7 });
    assert.equal(template.tools.listed[0].name, "map");
  });

  it("is not data or a quoted conversation that looks like one", async () => {
    for (const [name, text] of [
      ["a.json", json({ task: "Rate it.", input: [{ role: "user", content: "Hi" }] })],
      ["a.json", json({ task: "Sum up.", contents: ["a"] })],
      ["a.md", '<message role="user">Hi</message>\nRate this.'],
    ]) {
      assert.deepEqual(await rendered(name, text, ROW), [`user: ${text}`]);
    }
  });

  it("stops at text outside Semantic Kernel's tags, and at a loop around messages", async () => {
    const tags = 'Hi <message role="user">{{$city}}</message>';
    assert.match(await mistakeIn("a.txt", tags), /Only <message/);
    const list = `[${json(turn)},\n{% for t in history %}${json(turn)}{% endfor %}]`;
    assert.match(await mistakeIn("a.json", list), /^2: .*cannot add messages/);
    const yaml = "- user: Hi\n{% for t in history %}\n- user: Go\n{% endfor %}";
    assert.match(await mistakeIn("a.yaml", yaml), /^2: .*cannot add messages/);
  });
});

describe("a part of a prompt that is not sent as its author may expect", () => {
  for (const [name, text, expected] of [
    ["a.md", "---\ntitle: A\nPersona: guide\nMood: calm\n---\nGo", /^3: .*"Persona".*"Mood"/],
    ["a.md", "---\nGoal: this: that\n---\nGo", /^2: .*"Goal"/],
    ["a.md", "Look:\n![a map]({{map}})", /^2: This Markdown image is sent as text/],
    ["a.md", "Write images as ![alt](url) or `![a]({{map}})`.", /^$/],
    ["a.yaml", "- role: user\n  name: kim\n  content: Go", /^2: .*"name" is not sent/],
  ] as const) {
    it(`is told in ${JSON.stringify(text)}`, async () => {
      assert.match(await warningsIn(name, text), expected);
    });
  }

  it("stops a file that is not UTF-8, but not one that speaks of unreadable letters", async () => {
    const folder = mkdtempSync(join(tmpdir(), "prompt-"));
    const load = (name: string, content: string | Buffer) => {
      writeFileSync(join(folder, name), content);
      return loadPrompt(join(folder, name), { root: folder });
    };
    try {
      await assert.rejects(load("a.md", Buffer.from("Hi\nTroms\xf8", "latin1")), /:2:1: .*UTF-8/);
      await assert.rejects(load("b.md", '{% include "a.md" %}'), /a\.md is not UTF-8/);
      assert.equal((await load("c.md", "Remove \uFFFD.")).text, "Remove \uFFFD.");
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
