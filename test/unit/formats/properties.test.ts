import assert from "node:assert/strict";
import fc from "fast-check";
import { read } from "./read";
import { SAVES, TABLE_WRITERS, WRITERS } from "./writers";

const RUNS = { seed: 4, numRuns: 50 };
const MARKS = [
  ..."\"',;|\t\n\n {}[]:-#&*!?<>\\01.a",
  "é",
  "🙂",
  "\u2028",
  "null",
  "NaN",
  "---",
  ": ",
  "- ",
];
const marks = fc.string({ unit: fc.constantFrom(...MARKS), maxLength: 30 });
const text = fc.oneof(marks, fc.string({ unit: "grapheme" }));
const chunkSize = fc.integer({ min: 1, max: 200 });

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    text,
    fc.integer(),
    fc.constantFrom(true, false, null, 1.5),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(fc.string(), tie("value"), { maxKeys: 3 }),
  ),
}));

function rowsFor(name: string) {
  const field = name in TABLE_WRITERS ? text : value;
  const row = fc.record({
    id: fc.nat().map(String),
    input: field,
    output: field,
    note: fc.constant("n"),
  });
  return fc.array(row, { minLength: 1, maxLength: 5 });
}

async function assertOrderly(name, bytes, size) {
  const { records, notices } = await read(name, bytes);
  let previous = 1;
  for (const record of records) {
    assert.ok(previous <= record.line && record.line <= record.endLine);
    assert.ok("fields" in record || (record.column >= 1 && record.message !== ""));
    previous = record.line;
  }
  const again = await read(name, bytes, size);
  assert.equal(JSON.stringify([again.records, again.notices]), JSON.stringify([records, notices]));
}

describe("properties of formats", () => {
  for (const [name, write] of Object.entries(WRITERS)) {
    it(`reads back what was written as ${name}`, async () => {
      const saves = fc.constantFrom(...Object.values(SAVES));
      const property = fc.asyncProperty(
        rowsFor(name),
        saves,
        chunkSize,
        async (rows, save, size) => {
          const { json, bad } = await read(name, save(write(rows)), size);
          assert.deepEqual(
            { json, bad },
            { json: rows.map((row) => JSON.stringify(row)), bad: [] },
          );
        },
      );
      await fc.assert(property, RUNS);
    });

    it(`survives damage to ${name}`, async () => {
      const insertion = fc.oneof(marks, fc.uint8Array({ maxLength: 3 }));
      const edits = fc.array(fc.tuple(fc.nat(), fc.nat(5), insertion), { maxLength: 4 });
      const property = fc.asyncProperty(rowsFor(name), edits, chunkSize, (rows, changes, size) => {
        const damaged = changes.reduce(
          (bytes, [place, cut, inserted]) => {
            const at = place % (bytes.length + 1);
            return Buffer.concat([
              bytes.subarray(0, at),
              Buffer.from(inserted),
              bytes.subarray(at + cut),
            ]);
          },
          Buffer.from(write(rows)),
        );
        return assertOrderly(name, damaged, size);
      });
      await fc.assert(property, RUNS);
    });
  }

  for (const name of ["a.jsonl", "a.json", "a.csv", "a.tsv", "a.yaml", "a"]) {
    it(`survives any bytes in ${name}`, async () => {
      const bytes = fc.oneof(fc.uint8Array({ size: "medium" }), marks);
      const property = fc.asyncProperty(bytes, chunkSize, (data, size) =>
        assertOrderly(name, data, size),
      );
      await fc.assert(property, { ...RUNS, numRuns: 5 * RUNS.numRuns });
    });
  }
});
