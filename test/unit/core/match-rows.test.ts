import assert from "node:assert/strict";
import { textSource } from "../../../src/app/datasets/sources";
import { matchRows, underCurrentIds } from "../../../src/core/datasets/match-rows";
import { readDataset } from "../../../src/core/datasets/read-dataset";
import type { Row } from "../../../src/core/datasets/row";
import { jsonl } from "../../harness/scratch";

type Fields = Record<string, unknown>;

async function read(rows: Fields[]): Promise<Row[]> {
  const found: Row[] = [];
  for await (const row of readDataset(textSource("rows.jsonl", jsonl(rows))))
    found.push(row as Row);
  return found;
}

/** Gives whole numbers below a bound. */
function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Each makes row `n`, which shares its input with others. `version` counts edits of its answer. */
const KINDS: Record<string, (n: number, version: number) => Fields> = {
  "their answers": (n) => ({ input: `Q${n % 3}`, output: `A${n}` }),
  "their contexts, while the answers change": (n, version) => ({
    input: `Q${n % 3}`,
    contexts: [`C${n}`],
    output: `A${version % 2}`,
  }),
  "a prompt's variables": (n) => ({ input: `Q${n % 3}`, city: `City ${n}` }),
  "their answers, under one id": (n) => ({ id: `q${n % 3}`, input: "Q", output: `A${n}` }),
};

describe("matching rows that share an input", () => {
  for (const [kind, make] of Object.entries(KINDS)) {
    it(`follows rows that differ in ${kind}`, async () => {
      for (let seed = 1; seed <= 150; seed++) {
        const random = seeded(seed);
        const first = Array.from({ length: 1 + random(14) }, (_, n) => n);
        const now = [...first];
        for (let step = 0; step < 6; step++) {
          const action = random(3);
          const moved = action === 0 ? [100 + step] : now.splice(random(now.length), 1);
          if (action < 2) now.splice(random(now.length + 1), 0, ...moved);
        }
        if (now.length === 0) continue;
        const before = await read(first.map((n) => make(n, 0)));
        const after = await read(now.map((n) => make(n, random(2))));

        const matches = matchRows(before, after);
        assert.equal(new Set(matches.values()).size, matches.size, `seed ${seed}`);
        after.forEach((row, index) => {
          const [n, old] = [now[index], matches.get(row)];
          if (n < 100) assert.equal(old, before[n], `seed ${seed}`);
          // A new row can only be taken for an edit of one that has gone.
          else assert.ok(!old || !now.includes(before.indexOf(old)), `seed ${seed}`);
        });
        const ids = underCurrentIds(before, after).map(({ id }) => id);
        assert.equal(new Set(ids).size, ids.length, `seed ${seed}`);
      }
    });
  }

  it("goes by the content where the earlier rows have no hash of their inputs", async () => {
    const rows = ["A", "B", "C"].map((output) => ({ input: "Q", output }));
    const before = (await read(rows)).map(({ id, hash, line }) => ({ id, hash, line }));
    const after = await read([rows[2], { input: "Q", output: "Edited" }, rows[0]]);
    const matches = matchRows(before, after);
    assert.deepEqual(
      after.map((row) => matches.get(row)?.line),
      [3, 2, 1],
    );
  });

  it("never takes one of the author's own ids for another", async () => {
    const before = await read([{ id: "case#1", input: "One?", output: "A" }]);
    const after = await read([{ id: "case#2", input: "Two?", output: "B" }]);
    assert.equal(matchRows(before, after).size, 0);
  });
});

describe("an edited row among others with its input", () => {
  const rowsOf = (text) =>
    [...text].map((hash, at) => ({
      id: `0123456789ab${at > 0 ? `#${at + 1}` : ""}`,
      hash,
      inputHash: "q",
    }));
  const pairs = (before, after) =>
    [...matchRows(rowsOf(before), rowsOf(after))]
      .map(([now, old]) => old.hash + now.hash)
      .sort()
      .join();

  it("is known by its neighbour, when a row is inserted or deleted elsewhere", () => {
    assert.equal(pairs("abc", "nabX"), "aa,bb,cX");
    assert.equal(pairs("abc", "bX"), "bb,cX");
  });
});
