import assert from "node:assert/strict";
import fc from "fast-check";
import { parseStringPromise } from "xml2js";
import { workflowCommand } from "../../../src/core/reports/annotations";
import { answer, list, paragraphs, table, title } from "../../../src/core/reports/document";
import { JUNIT_END, junitCase, junitStart } from "../../../src/core/reports/junit";
import { inertInLog, inertJsonInLog } from "../../../src/core/reports/log-text";
import { toMarkdown } from "../../../src/core/reports/markdown";
import { commandsIn, HOSTILE_LINE, hostileText, rendered } from "./hostile";

const SEEDED = { seed: 8, numRuns: 1000 };

const visible = (text: string) => text.replace(/[\s\p{Cc}\u202e]/gu, "");

const everywhere = (text: string) =>
  toMarkdown([
    ...title(text),
    ...answer(text),
    ...paragraphs(text),
    ...list([text, text]),
    ...table([text, text], [[text, text]]),
    { kind: "commands", lines: [text] },
  ]);

describe("text in a report", () => {
  it("would be caught by these checks if it were not escaped", () => {
    assert.ok(rendered(`a ${HOSTILE_LINE}`).live.length >= 4);
    assert.equal(commandsIn(HOSTILE_LINE).length, 2);
  });

  it("is shown whole by a Markdown renderer, as text, in every place", () => {
    const { blocks } = rendered(everywhere("a"));
    const property = fc.property(hostileText.filter(visible), (text) => {
      const markdown = everywhere(text);
      const result = rendered(markdown);
      assert.deepEqual(result.blocks, blocks);
      assert.deepEqual(result.live, []);
      assert.deepEqual(result.texts.map(visible), Array(9).fill(visible(text)));
      assert.deepEqual(commandsIn(markdown), []);
    });
    fc.assert(property, SEEDED);
  });

  it("stays readable where it is harmless", () => {
    const sentence = "Score 9.0 → 3.0 (95% interval −1.2 to +0.4). The judge's reason: too long!";
    assert.equal(toMarkdown(paragraphs(sentence)), `${sentence}\n`);
  });

  it("leaves JUnit well-formed", async () => {
    const property = fc.asyncProperty(hostileText, async (text) => {
      const testCase = { name: text, problem: "failure", message: `(${text})` } as const;
      const xml = junitStart(text, ["failure"]) + junitCase(text, text, testCase) + JUNIT_END;
      // The parser forgives these, and XML 1.0 does not.
      assert.doesNotMatch(xml, /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|\]\]>/u);
      const { testsuites } = await parseStringPromise(xml);
      const [{ failure }, ...others] = testsuites.testsuite[0].testcase;
      const kept = (value) => visible(value).replace(/[\p{Cs}\ufffd\uffff]/gu, "");
      assert.deepEqual(others, []);
      assert.equal(kept(failure[0]._), kept(`(${text})`));
      assert.equal(kept(failure[0].$.message), kept(`(${text})`));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 300 });
  });

  it("is no command in a log, and keeps its value in JSON", () => {
    const property = fc.property(hostileText, (text) => {
      assert.deepEqual(commandsIn(inertInLog(text)), []);
      assert.equal(visible(inertInLog(text)), visible(text));
      const json = inertJsonInLog(JSON.stringify({ text }));
      assert.deepEqual(commandsIn(json), []);
      assert.deepEqual(JSON.parse(json), { text });
    });
    fc.assert(property, SEEDED);
  });

  it("cannot leave an annotation, or add to its properties", () => {
    const property = fc.property(hostileText, (text) => {
      const command = workflowCommand({ level: "error", title: text, file: text, message: text });
      const [, message] = /^::error title=[^:,\n\r]*,file=[^:,\n\r]*::([^\n\r]*)$/.exec(command);
      assert.equal(visible(decodeURIComponent(message)), visible(text));
      assert.doesNotMatch(command, /##(vso)?\[/);
    });
    fc.assert(property, SEEDED);
  });
});

describe("a report that is too large", () => {
  const rows = Array.from({ length: 70 }, (_, n) => [`row ${n}`, "語🙂 @a ".repeat(20)]);
  const blocks = [...answer("Failed"), ...table(["A", "B"], rows), ...paragraphs("The end")];

  it("loses its last rows first, and says how many", () => {
    const { texts } = rendered(toMarkdown(blocks, 4000));
    assert.equal(texts.filter((text) => text.startsWith("row ")).length, 10);
    assert.deepEqual(texts.slice(-3, -1), ["And 60 more.", "The end"]);
    assert.match(texts.at(-1), /shortened/);
  });

  it("fits any limit, with the answer and no broken markup", () => {
    const property = fc.property(fc.integer({ min: 100, max: 16_000 }), (limit) => {
      const markdown = toMarkdown(blocks, limit);
      const { texts, live } = rendered(markdown);
      assert.ok(Buffer.byteLength(markdown) <= limit);
      assert.equal(texts[0], "Failed");
      assert.deepEqual(live, []);
    });
    fc.assert(property, { seed: 8, numRuns: 30 });
  });
});
