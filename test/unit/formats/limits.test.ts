import assert from "node:assert/strict";
import { readRecords } from "../../../src/core/datasets/formats/read-records";
import { read, readChunks } from "./read";

function repeated(head: string, piece: string, megabytes: number, tail = "") {
  const chunk = Buffer.from(piece.repeat(65_536 / piece.length));
  return function* () {
    yield Buffer.from(head);
    for (let count = 0; count < megabytes * 16; count++) yield chunk;
    yield Buffer.from(tail);
  };
}

describe("the limits of formats", () => {
  const LINE = `${"x".repeat(1023)}\n`;
  for (const [name, open, message, rowsAfter] of [
    ["long.jsonl", repeated('{"a":"', "x", 33, '"}\n{"a":"b"}'), /longer than 32 MB/, 1],
    ["long.csv", repeated("a,b\nx,", "x", 33, "\nx,y"), /longer than 32 MB/, 1],
    ["open.csv", repeated('a\n"\n', LINE, 33), /longer than 32 MB/, 33 * 1024],
    ["wide.csv", repeated("a,b\nx", ",", 1, "\nx,y"), /over 20000 cells/, 1],
    ["deep.jsonl", repeated('{"a":', "[", 1, '\n{"a":"b"}'), /nested too deeply/, 1],
    ["deep.yaml", repeated("", "[", 1), /nested too deeply/, 0],
    ["deep-block.yaml", repeated("", "- ", 1), /nested too deeply/, 0],
    ["endless.json", repeated("[\n", `"${"x".repeat(1020)}",\n`, Infinity), /128 MB/, 0],
    ["crowded.json", repeated("[", "1,", 6, "1]"), /3 million values/, 0],
    ["endless.yaml", repeated("a: |\n", ` ${LINE}`, Infinity), /16 MB/, 0],
  ]) {
    it(`refuses ${name}`, async () => {
      const { bad, rows } = await readChunks(name, open);
      assert.deepEqual([bad.length, rows.length], [1, rowsAfter]);
      assert.match(bad[0].message, message);
    });
  }

  it("refuses aliases that multiply or nest, but not a much used one", async () => {
    const chain = (levels, uses) =>
      Array.from(
        { length: levels },
        (_, at) => `k${at}: &k${at} [${Array(uses).fill(at ? `*k${at - 1}` : "x")}]\n`,
      ).join("");
    assert.match((await read("a.yaml", chain(12, 9))).bad[0].message, /aliases.*expand/);
    assert.match((await read("a.yaml", chain(300, 1))).bad[0].message, /nested too deeply/);
    const { rows } = await read("a.yaml", `- a: &a text\n${"- a: *a\n".repeat(2000)}`);
    assert.equal(rows.filter(({ a }) => a === "text").length, 2001);
  });

  it("reads on through rows that each open a quote", async () => {
    const { bad } = await read("a.csv", `q,a\n${'x","y\n'.repeat(19_000)}`);
    assert.equal(bad.length, 19_000);
  });

  for (const [name, head, piece] of [
    ["a.jsonl", '{"a":[\n', '{"a":1}\n'],
    ["a.csv", "\ufeffq,a\n", "x,y\n"],
  ]) {
    it(`gives rows of ${name} before the file ends`, async () => {
      let count = 0;
      for await (const batch of readRecords(
        { name, open: repeated(head, piece, Infinity) },
        () => {},
      )) {
        count += batch.filter((record) => "fields" in record).length;
        if (count > 20_000) break;
      }
      assert.ok(count > 20_000);
    });
  }
});
