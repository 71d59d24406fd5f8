import assert from "node:assert/strict";
import { read } from "./read";

describe("reading tables", () => {
  const SKY = [
    { q: "Sky?", a: "Blue" },
    { q: "Sea?", a: "Green" },
  ];
  for (const [name, text, notice] of [
    ["empty rows", ",\nq,a\n\nSky?,Blue\n , \nSea?,Green\n,,,\n"],
    ["trailing empty columns", "q,a,,\nSky?,Blue,,\nSea?,Green\n"],
    ["an index column", ",q,a\n0,Sky?,Blue\n1,Sea?,Green\n"],
    ["a leading empty column", ",q,a\n,Sky?,Blue\n,Sea?,Green\n"],
    ["spaces after commas", 'q, a\nSky?, "Blue"\nSea?, Green\n'],
    ["a sep= line", '"sep=;"\nq;a\nSky?;Blue\nSea?;Green\n'],
    ["a title", "Colours\nq,a\nSky?,Blue\nSea?,Green\n", /header is on line 2/],
    ["a padded title", "Colours, all;\n;\nq;a\nSky?;Blue\nSea?;Green\n", /header is on line 3/],
    ["a repeated header", "q,a\nSky?,Blue\n\ufeffq,a\nSea?,Green\n", /Line 3 repeats/],
    ["empty cells beyond the header", "q,a\nSky?,Blue,\nSea?,Green,\n", /Line 2 has empty/],
  ]) {
    it(`reads ${name}`, async () => {
      const { rows, bad, notices } = await read("a.csv", text);
      assert.deepEqual({ rows, bad }, { rows: SKY, bad: [] });
      assert.equal(notices.length, notice ? 1 : 0);
      if (notice) assert.match(notices[0], notice);
    });
  }

  it("skips a short blank row, and reports rows of the wrong width", async () => {
    const { rows, bad, badLines } = await read(
      "a.csv",
      "id,q,a\n1,Sky?,Blue\n,\n2,Sea?,Green,extra\n3,Sun?\n",
    );
    assert.deepEqual([rows, badLines], [[{ id: "1", q: "Sky?", a: "Blue" }], [4, 5]]);
    assert.match(bad[0].message, /4 cells, but the header has 3/);
    assert.match(bad[1].message, /2 cells, but the header has 3/);
  });

  it("keeps cells as text", async () => {
    const { rows, records } = await read(
      "a.csv",
      'zip,expected\n00420,None\n01001,N/A\n 1.10 ,5" nail\n',
    );
    assert.deepEqual(rows.map(Object.values), [
      ["00420", "None"],
      ["01001", "N/A"],
      [" 1.10 ", '5" nail'],
    ]);
    assert.equal(records[0].cells, true);
  });

  it("gives the lines of multi-line cells", async () => {
    const { rows, ranges } = await read("a.csv", 'q,a\r\n"1\r\n\r\n2","3\n4"\r\n\r\nx,y');
    assert.deepEqual(rows[0], { q: "1\n\n2", a: "3\n4" });
    assert.deepEqual(ranges, [
      [2, 5],
      [7, 7],
    ]);
  });

  it("does not split one column at what its text holds", async () => {
    const { rows } = await read("a.csv", "text\nRed; green\nUp; down.\nLeft\n");
    assert.deepEqual(
      rows.map(({ text }) => text),
      ["Red; green", "Up; down.", "Left"],
    );
  });

  it("does not take the header for a title when rows are too wide", async () => {
    const { badLines, notices } = await read("a.csv", "q,a\nHi,you,Blue\nHo,you,Red\n");
    assert.deepEqual([badLines, notices], [[2, 3], []]);
  });

  it("keeps every column, whatever its name", async () => {
    const { json, notices } = await read("a.csv", ",a,a,__proto__\nx,1,2,3\n");
    assert.deepEqual(json, ['{"column 1":"x","a":"1","a (column 3)":"2","__proto__":"3"}']);
    assert.match(notices[0], /"a" more than once/);
  });

  it("loses one line to a quote that is not closed", async () => {
    for (const last of ["4,d", '4,"d"']) {
      const { rows, bad } = await read("a.csv", `id,q\n1,a\n2,"b\n3,c\n${last}\n`);
      assert.deepEqual(
        rows.map(({ q }) => q),
        ["a", "c", "d"],
      );
      assert.deepEqual(
        bad.map(({ line, column }) => [line, column]),
        [[3, 3]],
      );
    }
  });

  it("says so when two stray quotes join rows", async () => {
    const { notices } = await read("a.csv", 'id,q,a\n1,"Hi,x\n2,Ho,y\n3,5",z\n');
    assert.match(notices[0], /lines 2 to 4/);
  });

  it("reads TSV that quotes nothing", async () => {
    const { rows, notices } = await read("a.tsv", 'q\ta\n"Hi" he said\tx\n"Ho\ty\nHa\tz\n');
    assert.deepEqual(
      rows.map(({ q }) => q),
      ['"Hi" he said', '"Ho', "Ha"],
    );
    assert.match(notices[0], /kept as text/);
  });
});
