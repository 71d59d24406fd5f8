import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { fileSource, textSource } from "../../../src/app/datasets/sources";
import { planRun } from "../../../src/app/plan/plan";
import { locate } from "../../../src/app/plan/suite-files";
import { asText } from "../../../src/core/json";
import { scratchFolder } from "../../harness/scratch";
import { read } from "./read";

// Python's writers made these files: see make.py beside them.
const pathOf = (name: string) => `test/fixtures/tables/${name}`;
const readFixture = (name: string) => read(name, readFileSync(pathOf(name)));
const asCells = (rows) =>
  rows.map((row) => Object.entries(row).map(([name, value]) => [name, asText(value)]));

describe("workbooks and Parquet files", () => {
  const codecs = ["snappy", "gzip", "zstd", "brotli", "lz4"];
  for (const name of ["table.xlsx", ...codecs.map((codec) => `table.${codec}.parquet`)]) {
    it(`reads ${name} as the same table's CSV`, async () => {
      const [csv, other] = [await readFixture("table.csv"), await readFixture(name)];
      assert.equal(csv.rows.length, 3);
      assert.deepEqual(asCells(other.rows), asCells(csv.rows));
      assert.deepEqual(other.notices, []);
      const fingerprintOf = async (file) =>
        (await inspectDataset(fileSource(pathOf(file)))).fingerprint;
      assert.equal(await fingerprintOf(name), await fingerprintOf("table.csv"));
    });
  }

  it("reads cells as Excel shows them, and says what it cannot read", async () => {
    const { rows, ranges, notices } = await readFixture("cells.xlsx");
    assert.deepEqual(
      rows.map(({ answer }) => answer).join("|"),
      "15%|$1,200.50|00420|0.3|123456789012345|TRUE|2024-01-02|2 Jan 2024|09:30|30:00|a\nb|" +
        "42|very bold|#DIV/0!|first|second",
    );
    assert.deepEqual([ranges[0][0], ranges[11][0]], [4, 16]);
    const expected = [/on line 3/, /#DIV\/0! in C18/, /B19:B20/, /hidden.*1 row/, /pictures/];
    assert.equal(notices.length, expected.length);
    expected.forEach((pattern, at) => assert.match(notices[at], pattern));
  });

  it("takes no formula without a result for an empty answer", async () => {
    const { rows, bad, badLines, notices } = await readFixture("uncalculated.xlsx");
    assert.deepEqual(rows, [{ question: "date", answer: "2024-01-02" }]);
    assert.deepEqual(badLines, [3]);
    assert.match(bad[0].message, /B3 has no stored result/);
    assert.match(notices.join(), /Hidden sheets are not read: "Lists"/);
  });

  it("reads the sheet that the suite names, and guesses none", async () => {
    const source = fileSource(pathOf("sheets.xlsx"));
    const fields = { input: "Customer Message", output: "Bot Reply" };
    const plan = (sheet?: string) => planRun({ source, suite: { sheet, fields } });
    await assert.rejects(plan(), {
      message: /"March", "April".*sheet: "March"/,
      ambiguity: { field: "sheet", candidates: ["March", "April"] },
    });
    await assert.rejects(plan("May"), /no sheet "May".*"March", "April"/);
    assert.equal((await plan("april")).held[0].content.output, "It left in April.");
  });

  it("is a suite's dataset by its name, unless its export lies beside it", async () => {
    const suite = "samples: 1";
    const files = {
      "a.xlsx": "",
      "a.judge.yaml": suite,
      "b.xlsx": "",
      "b.csv": "",
      "b.judge.yaml": suite,
    };
    const folder = scratchFolder(files);
    for (const [stem, dataset] of [
      ["a", "a.xlsx"],
      ["b", "b.csv"],
    ]) {
      const { datasetPath } = await locate(join(folder, `${stem}.judge.yaml`));
      assert.equal(datasetPath, join(folder, dataset));
    }
  });

  it("keeps Parquet's nesting and every digit", async () => {
    const { rows, notices } = await readFixture("nested.parquet");
    const { image, ...row } = rows[0];
    assert.equal(
      asText(row),
      '{"id":9007199254740993,' +
        '"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}],' +
        '"contexts":["a","b"],' +
        '"meta":{"count":4611686018427387904,"scores":[0.5,null],"price":1.10},' +
        '"pairs":{"k":1},"single":0.1,"nan":"","flag":true,"price":-12345678901234567890.50,' +
        '"utc":"2024-02-29 13:05:09.123456+00:00","time":"09:30:00","bytes":"text","blob":""}',
    );
    assert.match(image, /^data:image\/png;base64,iVBOR/);
    assert.match(notices.join(), /^"blob" holds bytes/);
  });

  for (const [name, refusal] of Object.entries({
    "password.xlsx": /protected by a password/,
    "old.xls": /old \.xls.*save it as \.xlsx/,
    "huge.xlsx": /over 128 MB/,
    "understated.xlsx": /damaged.*too many bytes/,
    "far.xlsx": /over 3 million cells/,
    "many.parquet": /over 3 million values/,
    "repeated.parquet": /over 128 MB/,
  })) {
    it(`refuses ${name} as a whole`, async () => {
      const { records } = await readFixture(name);
      assert.equal(records.length, 1);
      assert.match(records[0].message, refusal);
    });
  }

  for (const name of ["table.xlsx", "table.zstd.parquet"]) {
    it(`gives no row of ${name} once it is damaged`, async () => {
      const whole = readFileSync(pathOf(name));
      const overwritten = Buffer.from(whole).fill(0xff, 900, 1500);
      for (const bytes of ["", "a,b\n1,2\n", whole.subarray(0, -30), overwritten]) {
        const { records } = await read(name, bytes);
        assert.equal(records.length, 1);
        assert.match(records[0].message, /damaged, or is not/);
      }
      await assert.rejects(planRun({ source: textSource(name, "a,b") }), /judged\. This file/);
    });
  }
});
