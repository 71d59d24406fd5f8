import assert from "node:assert/strict";
import fc from "fast-check";
import { parse } from "yaml";
import { decodeText, encodeLike } from "../../../src/core/decode-text";
import { promptBody } from "../../../src/core/improve/prompt-body";

const MESSAGES = `# Triage
model: gpt-x # cheap
messages:
  - role: system
    content: | # the rules
      Be kind.
      Be brief.

  - role: user
    content: "{{input}}"
testData:
  - input: Where is my parcel?
`;

describe("a prompt's body", () => {
  const FILES: [name: string, text: string, body: string][] = [
    ["a.md", "Be kind.", "Be kind."],
    ["a.prompt.md", "---\ntitle:   Be kind\n---\n\nBe kind.\n{{input}}\n\n", "Be kind.\n{{input}}"],
    ["a.md", "---\nBe kind.\n---\n", "---\nBe kind.\n---"],
    ["a.prompty", "---\nname: x\n---\nsystem:\nBe kind.\n", "system:\nBe kind."],
    ["a.prompt", "# MIT\n---\nmodel: x\n---\nBe kind.\n", "Be kind."],
    ["a.prompt.yml", MESSAGES, "system:\nBe kind.\nBe brief.\n\nuser:\n{{input}}"],
    ["a.json", '[ {"role":"system",  "content":"Be kind."} ]\n', "Be kind."],
    [
      "a.json",
      '{\n\t"messages": [{"role": "user", "content": [{"type": "text", "text": "{{q}}"}, {"type": "image_url", "image_url": {"url": "{{photo}}"}}]}],\n\t"system": "Be kind.",\n\t"temperature": 1.0\n}',
      "system:\nBe kind.\n\nuser:\n{{q}}",
    ],
    ["a.yaml", "_type: prompt\ntemplate: >-\n    Be kind.\ninput_variables: []\n", "Be kind."],
  ];
  for (const [name, text, body] of FILES) {
    it(`of ${name} is replaced with all else left as it is: ${JSON.stringify(text.slice(0, 24))}`, () => {
      for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
        const prompt = promptBody(name, saved);
        assert.equal(prompt.body, body);
        assert.equal(prompt.withBody(`\n${body}\n`), saved);
        assert.equal(
          prompt.withBody(body.replace("Be kind.", "Be fair.")),
          saved.replace("Be kind.", "Be fair."),
        );
      }
    });
  }

  it("keeps the ending of each line where a file mixes them", () => {
    const prompt = promptBody("a.md", "---\ntitle: x\n---\nOne\r\nTwo\nThree\r\n");
    assert.equal(
      prompt.withBody("One\nNew\nTwo\nThree"),
      "---\ntitle: x\n---\nOne\r\nNew\r\nTwo\nThree\r\n",
    );
  });

  it("writes any text into YAML so that a parser reads it back", () => {
    const pieces = [
      "a",
      " ",
      "  ",
      "\n",
      "\n\n",
      "\t",
      ": ",
      " #",
      '"',
      "'",
      "\\",
      "- ",
      "---",
      "é",
      "|",
    ];
    const texts = fc
      .array(fc.constantFrom(...pieces), { maxLength: 12 })
      .map((all) => `${all.join("")}.`);
    const layouts = [
      "|\n      Old\n",
      ">-\n        Old\n\n",
      "|+\n      Old\n\n",
      "Old # note\n",
      "'Old'\n",
      "\n      Old\n",
    ];
    const property = fc.property(texts, fc.constantFrom(...layouts), (text, layout) => {
      const file = `messages:\n  - content: ${layout}    role: system\nmodel: x\n`;
      const { messages, model } = parse(promptBody("a.yaml", file).withBody(text) ?? "");
      assert.deepEqual(
        [messages[0].content.trimEnd(), messages[0].role, model],
        [text.replace(/^\s*\n/, ""), "system", "x"],
      );
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it("tells a message's own line user: from one that opens a message", () => {
    const text = JSON.stringify([
      { role: "system", content: "Like this:\nuser:\nHello" },
      { role: "user", content: "{{input}}" },
    ]);
    const prompt = promptBody("a.json", text);
    assert.equal(prompt.body, "# system:\nLike this:\nuser:\nHello\n\n# user:\n{{input}}");
    assert.equal(prompt.withBody(prompt.body.replace("Hello", "Hi")), text.replace("Hello", "Hi"));
    assert.equal(prompt.withBody("Just this."), undefined);
  });

  it("is refused where an edit would land elsewhere", () => {
    const shared = "- role: system\n  content: &a Hi\n- role: user\n  content: *a\n";
    assert.throws(() => promptBody("a.yaml", shared), /line 2 is shared through a YAML anchor/);
    assert.throws(
      () => promptBody("a.yaml", "_type: prompt\ntemplate_path: t.txt\n"),
      /Its text is in t\.txt/,
    );
  });

  it("is saved in the encoding that its file had", () => {
    for (const hex of ["c3a9", "efbbbfc3a9", "fffee900", "feff00e9"]) {
      const bytes = Buffer.from(hex, "hex");
      assert.equal(decodeText(bytes), "é");
      assert.equal(encodeLike(bytes, "é").toString("hex"), hex);
    }
  });
});
