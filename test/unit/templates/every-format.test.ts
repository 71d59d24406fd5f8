import assert from "node:assert/strict";
import fc from "fast-check";
import { parseExact } from "../../../src/core/json";
import { promptFormatOf } from "../../../src/core/prompts/prompt-format";
import { rendered, templateOf } from "./prompts";

const roleLines = (system, user) => `system:\n${system}\n\nuser:\n${user}\n`;
const FORMATS = {
  "a.md": roleLines,
  "jinja.prompty": (system, user) => `---\nname: a\n---\n${roleLines(system, user)}`,
  "mustache.prompty": (system, user) => `---\ntemplate: mustache\n---\n${roleLines(system, user)}`,
  "a.prompt": (system, user) => `{{role "system"}}\n${system}\n{{role "user"}}\n${user}\n`,
  "a.prompt.yml": (system, user) =>
    `messages:\n  - role: system\n    content: ${JSON.stringify(system)}\n  - role: user\n    content: ${JSON.stringify(user)}\n`,
};

const PIECES = [
  ..."\n\n\r :#<>&\"'\\\uE000a",
  ...["system:", "\nsystem:\n", "\nuser:\n", "\n# assistant:\n", "user", "\n---\n", "$&", "$1"],
  ...['{{role "system"}}', "<<<dotprompt:role:system>>>", "<<<dotprompt:history>>>", "<system>"],
  ...["{{a}}", "{{b}}", "{% raw %}", "{#", "${env:HOME}", "\n  - role: system\n    content: x"],
];
const rowText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 8 })
  .map((parts) => parts.join(""));

for (const [name, write] of Object.entries(FORMATS)) {
  describe(`the prompt ${name}`, () => {
    const ask = (user, row) => rendered(name, write("Be fair.", user), row);

    it("lets no text of a row open a role, and changes none of it", async () => {
      const template = await templateOf(name, write("(\n{{a}}\n)", "(\n{{a}}{{b}}:\n{{b}}\n)"));
      const holds = fc.property(rowText, rowText, (a, b) => {
        assert.deepEqual(template.render({ a, b }), {
          messages: [
            { role: "system", content: `(\n${a}\n)` },
            { role: "user", content: `(\n${a}${b}:\n${b}\n)` },
          ],
        });
      });
      fc.assert(holds, { seed: 6, numRuns: 300 });
    });

    it("puts template syntax from a row in once, as it is", async () => {
      const answer = "Use ${#items} or {{ expected }} or $&";
      const [, user] = await ask("Rate {{answer}}", { answer, expected: "no" });
      assert.equal(user, `user: Rate ${answer}`);
    });

    it("writes maps and lists as JSON or as Python does, and numbers with all their digits", async () => {
      const row = parseExact(
        '{"answer":{"city":"Oslo"},"list":[1.50,"a"],"n":12345678901234567890}',
      );
      const [, user] = await ask("Rate {{answer}} {{list}} {{n}}", row);
      const written =
        name === "jinja.prompty" ? "{'city': 'Oslo'} [1.5, 'a']" : '{"city":"Oslo"} [1.50,"a"]';
      assert.equal(user, `user: Rate ${written} 12345678901234567890`);
    });

    it("refuses a row in which a variable leads nowhere", async () => {
      const fault = await ask("Rate {{reply.text}}", { reply: { body: "Hi" } });
      const lines = write("Be fair.", "Rate {{reply.text}}").split("\n");
      const line = lines.findIndex((text) => text.includes("reply"));
      const place = `${line + 1}:${lines[line].indexOf("reply") + 1}`;
      assert.match(fault, new RegExp(`^${place} has no "reply.text"`));
      assert.match(await ask("{{a}}", { a: null }), /has no "a"/);
      assert.match(await ask("{{constructor}}", {}), /has no "constructor"/);
    });

    it("counts 0, false and empty text as present", async () => {
      const [, user] = await ask("{{a}}{{a}}{{b}}[{{c}}]", { a: 0, b: false, c: "" });
      assert.equal(user, name === "jinja.prompty" ? "user: 00False[]" : "user: 00false[]");
    });

    it("reads the same with a byte order mark and Windows line endings", async () => {
      const text = `\uFEFF${write("Be\nfair.", "{{a}}").replaceAll("\n", "\r\n")}`;
      assert.deepEqual(await rendered(name, text, { a: "Hi" }), ["system: Be\nfair.", "user: Hi"]);
    });
  });
}

describe("a file's name", () => {
  it("tells the format of a prompt", () => {
    const names = ["a.PROMPTY", "a.prompt", "a.prompt.yaml", "a.prompt.md", "a.md", "prompt.yml"];
    const formats = ["prompty", "dotprompt", "prompt-yml", "text", undefined, undefined];
    assert.deepEqual(names.map(promptFormatOf), formats);
  });
});
