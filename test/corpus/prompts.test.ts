import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { parse as parseYaml } from "yaml";
import { templateOf } from "../unit/templates/prompts";
import { corpusFile } from "./corpus";

const ROW = {
  question: 'Is the "Fjell" tent <dry> & warm?',
  firstName: "Ada",
  text: "One.\nTwo & <three>.",
  topic: "tides",
  input: "A short note.",
  animal: "heron",
  documentation: [
    { id: 1, title: "Tent", content: "Sleeps two." },
    { id: 2, title: "Mat", content: "Soft." },
  ],
  customer: {
    firstName: "Ada",
    lastName: "Berg",
    age: 41,
    membership: "Gold",
    orders: [{ name: "Stove", description: "Small." }],
  },
  history: [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Good day" },
  ],
};

/**
 * The role and the start of the SHA-256 of each message that the reference gave for `ROW`.
 * Prompty: Python's `prompty.prepare`, 0.1.50 for the first file, with its `${ENV:` in lower case,
 * and 2.1.0 for the others. Dotprompt: `render` of the npm package 1.1.2, without the blank lines
 * around each message, which JudgeLens drops.
 */
const REFERENCE = {
  "prompty/a-contoso-chat.prompty": [
    "system ae71b5c6f8adec02",
    "user 185f8db32271fe25",
    "assistant 368c062b4f03c1f4",
  ],
  "prompty/c-basic-v2.prompty": ["system 83fd9a57a04f3ea4", "user c33321da6a12fd6c"],
  "prompty/d-chat-agent-v2.prompty": ["system c7bfae541a2b6ab0", "user c33321da6a12fd6c"],
  "dotprompt/a-summarize.prompt": ["user 17aef39bfc8731fe", "assistant 30419043c20c17d5"],
};

/** Dotprompt 1.1.2 refuses this file's schema, and gives no message for its role blocks. */
const BLOCKS = "dotprompt/c-blog-generator.prompt";
const GITHUB = ["a-summarizer", "c-json-schema"].map(
  (name) => `github-prompt-yml/${name}.prompt.yml`,
);

const textOf = (file: string) => readFileSync(corpusFile("shapes", file), "utf8");

async function messagesOf(file: string) {
  const result = (await templateOf(file, textOf(file))).render(ROW);
  assert.ok("messages" in result, JSON.stringify(result));
  return result.messages;
}

describe("the prompt files of the corpus", () => {
  it("are all tested", () => {
    const files = readdirSync(corpusFile("shapes"), { recursive: true, encoding: "utf8" })
      .filter((file) => /\.(prompty|prompt|prompt\.yml)$/.test(file))
      .map((file) => file.replaceAll("\\", "/"));
    assert.deepEqual(files.sort(), [...Object.keys(REFERENCE), BLOCKS, ...GITHUB].sort());
  });

  for (const [file, expected] of Object.entries(REFERENCE)) {
    it(`${file} gives its reference's messages`, async () => {
      const hash = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);
      const messages = await messagesOf(file);
      assert.deepEqual(
        messages.map(({ role, content }) => `${role} ${hash(content)}`),
        expected,
      );
    });
  }

  it(`${BLOCKS} gives a message for each role block`, async () => {
    const blocks = textOf(BLOCKS).matchAll(/\{\{#role "(\w+)"\}\}\n([^]*?)\n\{\{\/role\}\}/g);
    const expected = [...blocks].map(([, role, text]) => ({
      role,
      content: text.replace("{{ topic }}", ROW.topic),
    }));
    assert.deepEqual(await messagesOf(BLOCKS), expected);
  });

  for (const file of GITHUB) {
    it(`${file} has each {{name}} replaced and nothing else changed, as in gh-models`, async () => {
      const expected = parseYaml(textOf(file)).messages.map(({ role, content }) => ({
        role,
        content: content.replace(/\{\{(\w+)\}\}/g, (_tag, name) => ROW[name]),
      }));
      assert.deepEqual(await messagesOf(file), expected);
    });
  }
});
