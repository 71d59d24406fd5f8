import assert from "node:assert/strict";
import { judgelens } from "../harness/command";
import { pairScores, startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { measure } from "../unit/calibration/simulation";
import { corpusFile, readRecords } from "./corpus";

/** 1 and 2 name the better answer, and 0 is a tie. */
type Item = Record<"idx" | "annotator1" | "annotator2" | "annotator3", number>;

/** Cohen's kappa between the people who labelled WeOpenML/PandaLM, as it publishes them. */
const PUBLISHED = [
  ["annotator1", "annotator2", "0.85"],
  ["annotator1", "annotator3", "0.88"],
  ["annotator2", "annotator3", "0.86"],
] as const;

const SCORES = [
  [5, 5],
  [8, 3],
  [3, 8],
] as const;

const readItems = () => readRecords<Item>(corpusFile("pandalm", "items.jsonl"));

/** Whether the first answer won, by the labellers' majority and by GPT-3.5. */
function firstAnswerWins() {
  const recorded = readRecords<{ idx: number; gpt_result: string }>(
    corpusFile("pandalm", "verdicts.jsonl"),
  );
  const verdicts = new Map(recorded.map(({ idx, gpt_result }) => [idx, gpt_result]));
  return readItems()
    .filter(({ idx }) => ["1", "2", "Tie"].includes(verdicts.get(idx)))
    .map(({ idx, annotator1, annotator2, annotator3 }) => ({
      label: Number([annotator1, annotator2, annotator3].filter((vote) => vote === 1).length >= 2),
      judged: Number(verdicts.get(idx) === "1"),
    }));
}

describe("PandaLM's labels", () => {
  for (const [labeller, judge, published] of PUBLISHED) {
    it(`give a kappa of ${published} between ${labeller} and ${judge}`, async () => {
      const items = readItems();
      // Some texts are withheld or repeated, so each row is known by its place.
      const rows = items.map((item, n) => ({
        input: `Item ${n}?`,
        output_a: "One.",
        output_b: "Two.",
        label: item[labeller],
      }));
      const cwd = scratchFolder({
        "pairs.jsonl": jsonl(rows),
        "pairs.judge.yaml": "bothOrders: false",
      });
      const server = await startModelServer((request) => {
        const [a, b] = SCORES[items[Number(/Item (\d+)\?/.exec(request.text)[1])][judge]];
        return pairScores(request, a, b);
      });
      const model = ["--judge", `openai-compatible:${judge}`, "--base-url", server.baseUrl];
      try {
        const { code, stderr } = await judgelens(["run", "pairs.jsonl", ...model], { cwd });
        assert.equal(code, 0, stderr);
      } finally {
        await server.close();
      }

      const { stdout } = await judgelens(["calibrate", "pairs.jsonl", "--json"], { cwd });
      const { kappa } = JSON.parse(stdout).agreement;
      assert.deepEqual([kappa.rows, kappa.value.toFixed(2)], [999, published]);
    });
  }

  it("correct GPT-3.5 from 100 random labels: 93% coverage, and 10% narrower", () => {
    const rows = firstAnswerWins();
    assert.equal(rows.length, 974);
    const truth = rows.filter(({ label }) => label === 1).length / rows.length;
    const { coverage, narrower } = measure(truth, 100, (random) =>
      rows
        .map((row) => ({ ...row, rank: random() }))
        .sort((first, second) => first.rank - second.rank),
    );
    assert.ok(coverage >= 0.93, `it covered ${coverage}`);
    assert.ok(narrower >= 0.1, `it was narrower by ${narrower}`);
  });
});
