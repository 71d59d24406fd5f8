import assert from "node:assert/strict";
import { parseExact } from "../../../src/core/json";
import { read } from "./read";

describe("reading JSON and JSONL", () => {
  it("keeps digits, and reads Python's NaN as nothing", async () => {
    const exact = ['{"id":9007199254740992}', '{"id":9007199254740993,"n":[1.10,-0,1E400]}'];
    exact.push('{"n":[7,0.5]}', '{"n":1.10}', '{"n":[-0]}', '{"n":1e400}');
    assert.deepEqual((await read("a.jsonl", exact.join("\n"))).json, exact);
    assert.deepEqual((await read("a.json", `[${exact}]`)).json, exact);
    const { json } = await read("a.jsonl", '{"a":NaN,"b":[NaN,"NaN",NaN],"c":NaN}');
    assert.deepEqual(json, ['{"a":null,"b":[null,"NaN",null],"c":null}']);
  });

  it("reads Python's infinities as text, but only where a value belongs", async () => {
    const { json } = await read(
      "a.json",
      '[{"a":-Infinity,"b":[Infinity,-Infinity],"c":Infinity}]',
    );
    assert.deepEqual(json, ['{"a":"-Infinity","b":["Infinity","-Infinity"],"c":"Infinity"}']);
    const broken = [
      '{"a":-Infinityx}',
      '{"a":-NaN}',
      '{"a":Infinity Infinity}',
      '{"a":1 Infinity}',
      '{"a":1 NaN}',
      "{Infinity}",
      '{"a":[1 NaN]}',
      '{"a":[1-Infinity]}',
    ];
    for (const line of broken) {
      assert.deepEqual((await read("a.jsonl", `{"a":1}\n${line}\n{"a":2}`)).badLines, [2], line);
    }
  });

  it("loses one line to a row that is cut anywhere, the first too", async () => {
    const row = '{"a":[{"b":"c"},{"d":[1,2]}],"e":{"f":"g"}}';
    for (let length = 1; length < row.length; length++) {
      for (const at of [0, 1, 2]) {
        const lines = [row, row].toSpliced(at, 0, row.slice(0, length));
        const { json, badLines } = await read("a.jsonl", lines.join("\n"));
        assert.deepEqual([json, badLines], [[row, row], [at + 1]], lines.join("\n"));
      }
    }
  });

  it("does not take a list on one line of many for rows", async () => {
    const { rows, badLines } = await read("a.jsonl", '[{"role":"user"}]\n[{"role":"user"}]\n');
    assert.deepEqual([rows, badLines], [[], [1, 2]]);
  });

  it("loses one object of several that are pretty-printed", async () => {
    const { ranges, bad } = await read(
      "a.jsonl",
      '{\n "a": 1\n "b": 2\n}\n{\n "a": 1\n{\n "a": 3\n}',
    );
    assert.deepEqual(ranges, [[7, 9]]);
    assert.deepEqual(
      bad.map(({ line, column }) => [line, column]),
      [
        [3, 2],
        [6, 8],
      ],
    );
    assert.match(bad[0].message, /comma is missing.*Lines 1 to 4/);
    assert.match(bad[1].message, /closing } is missing/);
  });

  it("reads a list with commas left over", async () => {
    assert.deepEqual((await read("a.json", '[\n  {"a": "x",},\n]')).rows, [{ a: "x" }]);
  });

  it("reports a list that is cut short", async () => {
    const { records } = await read("a.json", '[\n  {"a": 1},\n  {"a": 2}\n');
    assert.equal(records.length, 1);
    assert.match(records[0].message, /closing ] is missing/);
  });

  it("knows where items and the values inside them stand", async () => {
    const text = '[\n {"a": [1]},\n {\n  "b": [\n   "x",\n   {"c":\n 1}\n  ]\n },\n 7\n]';
    const { ranges, records, badLines } = await read("a.json", text);
    assert.deepEqual(
      [ranges, badLines],
      [
        [
          [2, 2],
          [3, 9],
        ],
        [10],
      ],
    );
    assert.deepEqual(records[0].rangeOf(["a", 0]), { line: 2, endLine: 2 });
    assert.deepEqual(records[1].rangeOf(["b", 0]), { line: 5, endLine: 5 });
    assert.deepEqual(records[1].rangeOf(["b", 1]), { line: 6, endLine: 7 });
    assert.equal(records[1].rangeOf(["b", 2]), undefined);
  });
});

describe("reading YAML", () => {
  it("keeps scalars as written", async () => {
    const text =
      "v: [00420, 1.10, 9007199254740993, 0x1F, no, True, true, None, ~, 2024-01-02, !!str 1]";
    assert.deepEqual((await read("a.yaml", text)).json, [
      '{"v":["00420",1.10,9007199254740993,"0x1F","no","True",true,"None",null,"2024-01-02","1"]}',
    ]);
  });

  it("knows where rows stand, across documents", async () => {
    const text =
      "# rows\n- a: |\n    x\n    y\n\n# next\n- a:\n---\n---\nrows:\n  - a: 1\n    b: 2\n  # end\n";
    const { ranges, records } = await read("a.yaml", text);
    assert.deepEqual(ranges, [
      [2, 4],
      [7, 7],
      [10, 12],
    ]);
    assert.deepEqual(records[2].rangeOf(["rows", 0]), { line: 11, endLine: 12 });
  });

  it("follows aliases and merges", async () => {
    const { rows, ranges } = await read(
      "a.yaml",
      "- &r {a: &t x, b: y}\n- <<: *r\n  b: *t\n- *r\n",
    );
    assert.deepEqual(rows, [
      { a: "x", b: "y" },
      { a: "x", b: "x" },
      { a: "x", b: "y" },
    ]);
    assert.deepEqual(ranges, [
      [1, 1],
      [2, 3],
      [4, 4],
    ]);
  });

  for (const [text, message] of [
    ["- a: 1\n- a: b: c\n", /not valid YAML/],
    ["- a: 1\n- &r [*r]\n", /anchor &r/],
    ["- a: 1\n- a: {{name}}\n", /quote it/],
  ]) {
    it(`reports ${JSON.stringify(text)} at its line`, async () => {
      const { bad, badLines } = await read("a.yaml", text);
      assert.deepEqual(badLines, [2]);
      assert.match(bad[0].message, message);
    });
  }
});

describe("keys", () => {
  for (const [name, write] of Object.entries({
    "a.jsonl": (rows) => rows.join("\n"),
    "a.json": (rows) => `[${rows.join(",\n")}]`,
    "a.yaml": (rows) => rows.map((row) => `- ${row}`).join("\n"),
  })) {
    it(`refuses a row of ${name} that gives a key two values`, async () => {
      const { rows, bad, badLines } = await read(
        name,
        write(['{"a":"x","a":"x"}', '{"b":{"a":"x","a":"y"}}']),
      );
      assert.deepEqual([rows, badLines], [[{ a: "x" }], [2]]);
      assert.match(bad[0].message, /"a" is given twice/);
    });

    it(`takes __proto__ in ${name} as any other key`, async () => {
      const written = ['{"__proto__":{"a":"x"}}', '{"__proto__":{"a":1}}'];
      const { rows, json } = await read(name, write(written));
      assert.deepEqual(json, written);
      assert.deepEqual(
        rows.map(({ a }) => a),
        [undefined, undefined],
      );
    });
  }

  it("does not drop a repeated key of JSON in a cell", () => {
    assert.throws(() => parseExact('{"a":"x","a":"y"}'), SyntaxError);
  });
});
