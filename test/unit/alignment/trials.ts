// Seeded trials of the whole task, from labelling to the corrected rate.
import { Bench, chanceOf, IDLE_RULE, judging, labelled, lesson, tickets, truthOf } from "./bench";

const NOISE = 0.1;

async function share(trials: number, isHit: (seed: number) => Promise<boolean>): Promise<number> {
  let hits = 0;
  for (let seed = 1; seed <= trials; seed++) hits += Number(await isHit(seed));
  return hits / trials;
}

/** How often it reads better. The `idle` writer's guideline only draws the judge's noise again. */
export function shareBetter(
  trials: number,
  labels: number,
  writer: "idle" | "useful",
  noise = NOISE,
): Promise<number> {
  return share(trials, async (seed) => {
    const bench = new Bench(labelled(tickets(labels, seed)));
    bench.cache = "off";
    bench.judge = judging(noise);
    if (writer === "idle") bench.writer = () => lesson(IDLE_RULE);
    return (await bench.teach()).proposal?.change.verdict === "better";
  });
}

/**
 * How often the corrected interval holds the true pass rate once a proposal is accepted. The judge
 * has learnt the right verdict of each row that its writer saw, so those rows flatter it. An
 * `erratic` writer finds the useful guideline in half of its drafts, so the folds differ.
 */
export function shareCovered(
  trials: number,
  labels: number,
  rows: number,
  writer: "steady" | "erratic",
): Promise<number> {
  return share(trials, async (seed) => {
    const all = tickets(rows, seed);
    const bench = new Bench(all);
    bench.cache = "off";
    const useful = bench.writer;
    bench.judge = (request) => {
      const [system, row] = request.messages.map(({ content }) => content);
      const order = row
        .match(/order \d+-(\d+)/g)!
        .at(-1)!
        .split("-")[1];
      return judging(system.includes(`#${order};`) ? 0 : NOISE)(request);
    };
    bench.writer = (request) => {
      const { content } = request.messages[1];
      const isIdle = writer === "erratic" && chanceOf(content) < 0.5;
      const reply = JSON.parse(isIdle ? lesson(IDLE_RULE) : useful(request));
      const seen = Array.from(content.matchAll(/order \d+-(\d+)/g), ([, order]) => `#${order};`);
      reply.guidelines.push({ text: `Mind ${seen.join("")}`, cases: [1] });
      return JSON.stringify(reply);
    };
    await bench.labelRandom(labels);
    await bench.accept();
    const { corrected } = await (await bench.run()).calibration.report();
    const truth = all.filter((row) => truthOf(row) === "pass").length / rows;
    return (
      corrected.status === "corrected" &&
      corrected.interval[0] <= truth &&
      truth <= corrected.interval[1]
    );
  });
}
