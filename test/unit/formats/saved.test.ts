import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { read } from "./read";
import { SAVES, TABLE_WRITERS, WRITERS } from "./writers";

function asCells(row) {
  const cell = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, cell(value)]));
}

describe("the examples, as people save them", () => {
  for (const example of ["questions", "rewrites", "support"]) {
    const clean = readFileSync(
      new URL(`../../../examples/${example}.jsonl`, import.meta.url),
      "utf8",
    )
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const [name, write] of Object.entries(WRITERS)) {
      it(`reads ${example} as ${name}`, async () => {
        const expected = name in TABLE_WRITERS ? clean.map(asCells) : clean;
        for (const [way, save] of Object.entries(SAVES)) {
          const { rows, bad } = await read(name, save(write(expected)), 333);
          assert.deepEqual({ rows, bad }, { rows: expected, bad: [] }, way);
        }
        assert.deepEqual((await read("Untitled-1", write(expected))).rows, expected, "sniffed");
      });
    }
  }
});

describe("encodings", () => {
  const latin1 = (text) => Buffer.from(text, "latin1");

  it("keeps a byte-order mark out of the first column's name", async () => {
    const { rows } = await read("a.csv", "\ufeffquestion,answer\r\nSky?,Blue\r\n");
    assert.deepEqual(rows, [{ question: "Sky?", answer: "Blue" }]);
  });

  it("reports invalid UTF-8 at its place", async () => {
    for (const [name, text, place] of [
      ["a.jsonl", '{"q":"caf\xe9"}', [1, 10]],
      ["a.json", '[\n{"q":"\xef\xbf\xbd caf\xe9"}\n]', [2, 12]],
      ["a.yaml", "- q: tea\n- q: caf\xe9", [2, 9]],
    ]) {
      const { records } = await read(name, latin1(text));
      assert.deepEqual(
        records.map(({ line, column }) => [line, column]),
        [place],
      );
      assert.match(records[0].message, /not valid UTF-8/);
    }
  });

  it("reads a whole table as Windows-1252, with one notice", async () => {
    const text = `q,a\n\xc3\xa9,x\n${"a,b\n".repeat(30_000)}caf\xe9,x\n\x93\x805\x94,\x9f\n`;
    const { rows, notices } = await read("a.csv", latin1(text));
    assert.deepEqual(
      [rows[0].q, rows.at(-2).q, rows.at(-1)],
      ["Ã©", "café", { q: "“€5”", a: "Ÿ" }],
    );
    assert.equal(notices.length, 1);
    assert.match(notices[0], /Windows-1252/);
  });

  it("does not garble a UTF-8 table for one damaged line", async () => {
    const data = Buffer.concat([Buffer.from("q,a\n你好,é\n"), latin1("\xe4\xbd,x\n")]);
    const { rows, badLines } = await read("a.csv", data);
    assert.deepEqual([rows, badLines], [[{ q: "你好", a: "é" }], [3]]);
  });

  it("reports half a character in UTF-16", async () => {
    const data = Buffer.from('\ufeff{"q":"\ud83d"}\n{"q":"🙂"}\n', "utf16le");
    const { rows, bad } = await read("a.jsonl", data, 1);
    assert.deepEqual(rows, [{ q: "🙂" }]);
    assert.match(bad[0].message, /not valid UTF-16LE/);
  });

  it("says what to do with a workbook", async () => {
    const { records } = await read("a.csv", "PK\x03\x04a,b\nc,d\n");
    assert.equal(records.length, 1);
    assert.match(records[0].message, /Excel.*Export/);
  });
});
