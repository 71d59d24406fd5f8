import assert from "node:assert/strict";
import { join } from "node:path";
import { seededOrder } from "../../src/core/datasets/subset";
import type { Choice } from "../../src/core/jury/vote";
import { mean } from "../../src/core/stats/describe";
import { juryVotes } from "../../src/core/trust/judges/jury-votes";
import { rankJudges } from "../../src/core/trust/judges/rank-judges";
import type { Votes } from "../../src/core/trust/judges/score-votes";
import { judgelens } from "../harness/command";
import { startModelServer } from "../harness/model-server";
import { jsonl, scratchFolder } from "../harness/scratch";
import { corpusFile, readRecords } from "./corpus";
import { type Item, type Recording, replay } from "./replay";

const SUBSETS = ["natural", "neighbor", "gptinst", "gptout", "manual"];
/** The best is last, so that no draw falls to it by its place. */
const JUDGES = ["falcon", "chatgpt", "gpt-4"];
const [DRAWS, LABELS] = [200, 50];

type Labelled = Item & { label: number | string };

const sideOf = (output: number | string): Choice => (Number(output) === 1 ? "a" : "b");
const nameOf = (judge: string) => `openai-compatible:${judge}`;
const itemsOf = (subsets: string[]) =>
  subsets.flatMap((name) => readRecords<Labelled>(corpusFile("llmbar", "items", `${name}.jsonl`)));
const recordingsOf = (judge: string) =>
  readRecords<Recording>(corpusFile("llmbar", "replay", `${judge}.vanilla.jsonl`));

describe("choosing among LLMBar's recorded judges", () => {
  /** By judge and id. Two orders that disagree make a tie. */
  const verdicts = new Map<string, Choice>();

  before("read the recordings", () => {
    for (const judge of JUDGES) {
      for (const { id, winner_original: first, winner_swapped: second } of recordingsOf(judge))
        verdicts.set(`${judge} ${id}`, first === second ? sideOf(first) : "tie");
    }
  });

  const votesOf = (judge: string, items: Item[]) =>
    items.map(({ id }) => verdicts.get(`${judge} ${id}`));

  function rank(items: Labelled[]) {
    const unknown = { orderConsistency: null, costPer1000: null, latencyMs: null, error: null };
    return rankJudges(
      items.map(({ id, label }) => ({ label: sideOf(label), group: id })),
      JUDGES.map((judge) => ({
        judge,
        spec: { model: judge },
        votes: votesOf(judge, items),
        ...unknown,
      })),
    );
  }

  /** Each one's mean percentage on the rows that were not drawn. */
  function heldOut(items: Labelled[], forTie: number) {
    const draws = Array.from({ length: DRAWS }, (_, seed) => {
      const order = seededOrder(items, seed);
      const rest = order.slice(LABELS);
      const credit = (vote: Choice, row: number) =>
        vote === "tie" ? forTie : Number(vote === sideOf(rest[row].label));
      const score = (votes: Votes) => 100 * mean(votes.map(credit));
      const { recommended, juries } = rank(order.slice(0, LABELS));
      const [majority, weighted] = juries.map(({ members }) => {
        const votes = members.map(({ judge }) => votesOf(judge, rest));
        return score(juryVotes(votes, () => members.map(({ weight }) => weight)));
      });
      const best = Math.max(...JUDGES.map((judge) => score(votesOf(judge, rest))));
      return { best, chosen: score(votesOf(recommended, rest)), weighted, majority };
    });
    const meanOf = (key: string) => mean(draws.map((draw) => draw[key]));
    return Object.fromEntries(Object.keys(draws[0]).map((key) => [key, meanOf(key)]));
  }

  for (const [title, subsets] of [
    ["all rows", SUBSETS],
    ["the natural rows", ["natural"]],
  ] as const) {
    for (const [measure, forTie] of [
      ["a tie as wrong", 0],
      ["a tie as half", 0.5],
    ] as const) {
      it(`comes within 2 points of the best judge on ${title}, with ${measure}`, () => {
        const figures = heldOut(itemsOf([...subsets]), forTie);
        console.log(`      ${JSON.stringify(figures)}`);
        assert.ok(figures.best - figures.chosen <= 2);
        assert.ok(figures.best - figures.weighted <= 2);
      });
    }
  }

  it("gives the same figures through the command, over HTTP", async () => {
    const items = itemsOf(SUBSETS);
    const drawn = seededOrder(items, 0).slice(0, LABELS);
    const rows = items.map((item) => (drawn.includes(item) ? item : { ...item, label: undefined }));
    const file = join(scratchFolder({ "llmbar.jsonl": jsonl(rows) }), "llmbar.jsonl");
    const replays = new Map(JUDGES.map((judge) => [judge, replay(items, recordingsOf(judge))]));
    const server = await startModelServer((request) => replays.get(request.body.model)(request));
    const judges = JUDGES.flatMap((judge) => ["--judge", nameOf(judge)]);
    const args = ["judges", file, ...judges, "--base-url", server.baseUrl];
    try {
      const { code, stdout, stderr } = await judgelens([...args, "--json"]);
      assert.equal(code, 0, stderr);
      const report = JSON.parse(stdout);
      assert.deepEqual([report.format, report.recommended], [1, nameOf("gpt-4")]);
      assert.deepEqual(
        report.judges.map(({ judge, accuracy }) => [judge, accuracy]),
        rank(drawn).judges.map(({ judge, accuracy }) => [nameOf(judge), accuracy]),
      );
      const steady = votesOf("gpt-4", drawn).filter((vote) => vote !== "tie");
      assert.equal(report.judges[0].orderConsistency, steady.length / LABELS);

      const text = await judgelens(args);
      assert.match(text.stdout, /gpt-4 alone does better than a majority jury/);
      assert.equal(server.requests.length, 2 * LABELS * JUDGES.length);
    } finally {
      await server.close();
    }
  });
});
