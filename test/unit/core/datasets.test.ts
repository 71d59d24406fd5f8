import assert from "node:assert/strict";
import fc from "fast-check";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { textSource } from "../../../src/app/datasets/sources";
import { readDataset } from "../../../src/core/datasets/read-dataset";
import { jsonl } from "../../harness/scratch";

async function read(data, chunkSize = 1024) {
  const bytes = Buffer.from(data);
  function* open() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  const entries = [];
  for await (const entry of readDataset({ name: "rows.jsonl", open })) entries.push(entry);
  return entries;
}

const ROWS = [
  { input: "Café?", output: "你好 🙂" },
  { input: "Line\u2028break?", output: "Two\nlines" },
];

describe("reading JSONL", () => {
  const clean = jsonl(ROWS);
  const utf16 = Buffer.from(`\ufeff${clean}`, "utf16le");
  for (const [name, data] of Object.entries({
    "a byte-order mark": `\ufeff${clean}`,
    "CRLF endings": clean.replaceAll("\n", "\r\n"),
    "CR endings": clean.replaceAll("\n", "\r"),
    "no final newline": clean.trimEnd(),
    "UTF-16 LE": utf16,
    "UTF-16 BE": Buffer.from(utf16).swap16(),
  })) {
    it(`reads ${name}, however the bytes arrive`, async () => {
      for (const chunkSize of [1, 2, 7, 1024]) {
        const entries = await read(data, chunkSize);
        assert.deepEqual(
          entries.map(({ content }) => content),
          ROWS,
        );
        assert.deepEqual(
          entries.map(({ line }) => line),
          [1, 2],
        );
      }
    });
  }

  it("names the place of each fault, and reads on", async () => {
    const lines = ['{"input":"a" "output":"b"}', "", "[1]", '{"q":"caf\xe9"}', '{"input":"ok"}'];
    const entries = await read(Buffer.from(lines.join("\n"), "latin1"));
    assert.deepEqual(
      entries.map(({ kind, line, column }) => [kind, line, column]),
      [
        ["broken", 1, 14],
        ["broken", 3, 1],
        ["broken", 4, 10],
        ["row", 5, undefined],
      ],
    );
    assert.match(entries[0].message, /comma is missing/);
    assert.match(entries[2].message, /UTF-8/);
  });

  it("keeps numbers as written, and gives structured answers as JSON", async () => {
    const [first, second] = await read(
      '{"id":9007199254740992,"output":1.10}\n{"id":9007199254740993,"output":{"n":[1e2]}}',
    );
    assert.deepEqual([first.id, second.id], ["9007199254740992", "9007199254740993"]);
    assert.deepEqual([first.content.output, second.content.output], ["1.10", '{"n":[1e2]}']);
  });

  it("keeps a row's identity when it moves or its output changes", async () => {
    const [red, blue] = await read(jsonl([{ input: "red", output: "1" }, { input: "blue" }]));
    const [blueMoved, redEdited] = await read(
      jsonl([
        { input: "blue", tags: ["x"], label: "pass" },
        { input: "red", output: "2" },
      ]),
    );
    assert.deepEqual([redEdited.id, blueMoved.id], [red.id, blue.id]);
    assert.equal(blueMoved.hash, blue.hash);
    assert.notEqual(redEdited.hash, red.hash);
  });

  it("tells equal ids apart", async () => {
    const entries = await read(jsonl([{ id: "a" }, { id: "a#2" }, { id: "a" }, { id: "a#3" }]));
    assert.equal(new Set(entries.map(({ id }) => id)).size, 4);
  });

  it("does not guess between two names for a field", async () => {
    const [entry] = await read(jsonl([{ Question: "q", answer: "a", response: "b" }]));
    assert.match(entry.message, /"answer" or "response"/);
  });

  it("refuses a row that is nested too deeply, and reads on", async () => {
    const deep = `{"input":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
    const entries = await read(`${deep}\n${clean}`);
    assert.deepEqual(
      entries.map(({ kind }) => kind),
      ["broken", "row", "row"],
    );
  });

  it("infers the mode that most rows fit", async () => {
    const pair = { input: "q", output_1: "a", output_2: "b" };
    const single = { input: "q", output: "a" };
    const inspect = (rows) => inspectDataset(textSource("rows.jsonl", jsonl(rows)));
    const { mode, problems } = await inspect([pair, single, { ...pair, input: "r" }]);
    assert.equal(mode, "pairwise");
    assert.deepEqual(
      problems.map(({ line }) => line),
      [2],
    );
    assert.equal((await inspect([pair, single, single])).mode, "pointwise");
  });

  it("returns any text as it was written", async () => {
    const text = fc.string({ unit: "binary" });
    const rows = fc.array(fc.record({ input: text, output: text, id: fc.nat() }));
    const property = fc.asyncProperty(
      rows,
      fc.integer({ min: 1, max: 40 }),
      async (given, size) => {
        assert.deepEqual(
          (await read(jsonl(given), size)).map(({ content }) => content),
          given.map(({ input, output }) => ({ input, output })),
        );
      },
    );
    await fc.assert(property, { seed: 1 });
  });

  it("gives entries with unique ids for any bytes", async () => {
    const property = fc.asyncProperty(fc.uint8Array({ size: "large" }), async (bytes) => {
      const entries = await read(bytes, 16);
      assert.equal(new Set(entries.map(({ id }) => id)).size, entries.length);
    });
    await fc.assert(property, { seed: 2 });
  });
});
