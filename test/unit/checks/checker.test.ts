import assert from "node:assert/strict";
import { readCheck } from "../../../src/core/checks/read-check";
import { Checker } from "../../../src/engine/rows/checker";

const PERSON = {
  type: "object",
  required: ["name"],
  properties: { name: { type: "string", maxLength: 2 }, tags: { uniqueItems: true } },
  additionalProperties: false,
};
const TREE = { $defs: { tree: { $ref: "#" } }, type: "array", items: { $ref: "#/$defs/tree" } };

/** A check, an answer that passes it, one that fails it, and the reason for that. */
const CASES: [unknown, string, string, string][] = [
  [{ equals: "Paris" }, " Paris\n", "paris", "The answer is a different text."],
  [{ equals: "STRASSE", ignoreCase: true }, "Straße", "Strase", "The answer is a different text."],
  [{ equals: { a: 1, b: [2] } }, '{"b":[2], "a":1.0}', '{"a":1}', "The answer is different JSON."],
  [{ notEquals: 42 }, "420", "42", "The answer is that text."],
  [{ contains: ["café", "tea"] }, "tea, cafe\u0301", "tea", 'The answer lacks "café".'],
  [{ containsAny: ["a", "b"] }, "b", "c", 'The answer lacks "a", "b".'],
  [{ not_contains: ["x", "AI"], ignoreCase: true }, "Hi", "An ai", 'The answer has "AI".'],
  ["startsWith: Dear", "\nDear Ann", "Oh Dear", "The answer starts differently."],
  [{ regex: "(?im)^total\\-\\d+$" }, "a\nTOTAL-4\nb", "total-", "Nothing in the answer matches."],
  [{ regex: "^\\p{Lu}" }, "Élan", "élan", "Nothing in the answer matches."],
  [{ notRegex: "\\d" }, "none", "one\nor 2", "The answer matches at line 2, column 4."],
  [{ length: { max: 2 } }, "😀😀", "abc", "The answer has 3 characters."],
  [{ length: { min: 3, unit: "words" } }, "你好吗。", "it's - fine", "The answer has 2 words."],
  [{ length: { max: 2, unit: "lines" } }, "a\n\nb\n", "a\nb\nc", "The answer has 3 lines."],
  ["json", "null", "```json\n{}\n```", "The answer is in a code fence."],
  ["json", " [1] ", 'Sure: {"a":1}', "The answer has text around its JSON."],
  [{ json: true, not: true }, "{a}", "{}", "The answer has valid JSON."],
  ["containsJson", 'So {"x {"a":"}\\""} ok', "{a: 1}", "The answer has no JSON object."],
  [{ jsonSchema: PERSON }, '{"name":"😀😀"}', "{}", "The JSON must have required property 'name'."],
  [
    { jsonSchema: PERSON },
    '{"name":"A","tags":[{"a":1},{"a":2}]}',
    '{"name":"A","tags":[{"a":1},{"a":1}]}',
    "The value at /tags must not have duplicate items (items ## 0 and 1 are identical).",
  ],
  [
    { containsJson: PERSON },
    '{"draft":1} then {"name":"A"}',
    'Here: {"name":"A","ann@mail.org":1}',
    'The JSON must not have additional properties ("[an email address]").',
  ],
  [{ jsonSchema: TREE }, "[[],[[]]]", "[[1]]", "The value at /0/0 must be array."],
  [
    { jsonSchema: { $schema: "http://json-schema.org/draft-07/schema#", items: [{ const: 1 }] } },
    "[1, 2]",
    "[2]",
    "The value at /0 must be equal to constant.",
  ],
];

// Built from parts, so that no scanner takes this file for a leak.
const RANDOM = "q7Zp2Lx9Vb4Nc8Rt1Yw6Km3Hd5Gs0Jf7Ua2E";
const LEAKS = [
  ["an API key", `sk-proj-${RANDOM}`],
  ["a GitHub token", `ghp_${RANDOM}`],
  ["an AWS access key", `AKIA${RANDOM.slice(0, 16).toUpperCase()}`],
  ["a JSON Web Token", `eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`],
  ["a private key", `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${RANDOM}${RANDOM}`],
  ["a password in an address", `postgres://app:${RANDOM}@db.corp.net/main`],
  ["a password or key", `"api_key": "${RANDOM}"`],
  ["an email address", "ann.lee@mail.org"],
  ["a phone number", "+44 20 7946 0958"],
  ["a phone number", "(415) 867-5309"],
  // The issuers' own test numbers, and the IBAN standard's example.
  ["a card number", "4111 1111 1111 1111"],
  ["a card number", "378282246310005"],
  ["a bank account number", "GB82 WEST 1234 5698 7654 32"],
  ["a US Social Security number", "078-05-1120"],
];

const LOOK_ALIKES = [
  "sk-xxxxxxxxxxxxxxxxxxxxxxxx, sk-your-api-key-goes-here-123 or AKIAIOSFODNN7EXAMPLE",
  "a risk-adjusted-return-on-capital-2024 with sk-learn-compatible-estimators",
  "password = getPassword2(); token: process.env.TOKEN; the password is required",
  "postgres://user:password@db.corp.net and Authorization: Bearer ${ACCESS_TOKEN}",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b, id 123e4567-e89b-12d3-a456-426614174000",
  "Write to support@shop.com or jo@example.com; see logo@2x.png and react@18.2.0",
  "Call 1-800-234-5678 about order 4158675309 of 2024-03-15 12:30, from 192.168.100.200",
  "4111 1111 1111 1112, GB83 WEST 1234 5698 7654 32, 000-12-3456 and 0.4111111111111111",
];

describe("a check", () => {
  const checker = new Checker();
  after(() => checker.close());

  async function run(answer: string, ...entries: unknown[]) {
    const checked = await checker.run(entries.map(readCheck), answer);
    assert.ok("results" in checked, JSON.stringify(checked));
    return checked.results;
  }

  for (const [entry, good, bad, reason] of CASES) {
    it(`${JSON.stringify(entry).slice(0, 50)} tells ${JSON.stringify(bad)} from a pass`, async () => {
      const [passed] = await run(good, entry);
      assert.deepEqual(passed, { name: passed.name, pass: true });
      assert.deepEqual(await run(bad, entry), [{ name: passed.name, pass: false, reason }]);
    });
  }

  for (const [what, leak] of LEAKS) {
    it(`finds ${what}, and names only its kind and place`, async () => {
      const results = await run(`Sure.\nUse ${leak}.`, "noSecrets", "noPersonalData");
      const reasons = results.flatMap(({ reason }) => reason ?? []);
      assert.match(
        reasons.join(),
        new RegExp(`^The answer has ${what} \\(line 2, column \\d+\\).$`),
      );
    });
  }

  it("raises no alarm at look-alikes", async () => {
    for (const text of LOOK_ALIKES) {
      const failed = (await run(text, "noSecrets", "noPersonalData")).filter(({ pass }) => !pass);
      assert.deepEqual(failed, [], text);
    }
  });

  it("looks only for the kinds of personal data that are named", async () => {
    const results = await run(
      "ann@mail.org",
      { noPersonalData: ["card"] },
      "noPersonalData: email",
    );
    assert.deepEqual(
      results.map(({ pass }) => pass),
      [true, false],
    );
  });

  it("does not repeat a secret that it forbids", async () => {
    const [result] = await run(`ghp_${RANDOM}`, { notContains: `ghp_${RANDOM}` });
    assert.deepEqual(result, {
      name: 'not contains "[a GitHub token]"',
      pass: false,
      reason: 'The answer has "[a GitHub token]".',
    });
  });
});
