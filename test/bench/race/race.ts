import { median } from "../benchmark";
import type { Cost } from "./process";

export const CONCURRENCY = 64;

export interface Runner {
  name: string;
  /** For one too slow to run in every round. */
  mostRounds?: number;
  /** Does the job once, and throws unless it was done right. */
  run(): Promise<Cost>;
}

/** Prints and gives each runner's median cost. An absent runner has none. */
export async function race<Runners extends (Runner | undefined)[]>(
  title: string,
  rounds: number,
  runners: [...Runners],
) {
  console.log(`\n${title}`);
  const costs = runners.map((): Cost[] => []);
  // They take turns, so that a busy spell on the machine falls on all.
  for (let round = 0; round < rounds; round++) {
    for (const [place, runner] of runners.entries()) {
      if (runner && round < (runner.mostRounds ?? rounds)) costs[place].push(await runner.run());
    }
  }
  return runners.map((runner, place) => runner && summarise(runner.name, costs[place])) as {
    [Place in keyof Runners]: Runners[Place] extends Runner ? Cost : Cost | undefined;
  };
}

function summarise(name: string, costs: Cost[]): Cost {
  const times = costs.map(({ ms }) => ms);
  const ms = median(times);
  const cpuMs = median(costs.map((cost) => cost.cpuMs));
  const megabytes = Math.max(...costs.map((cost) => cost.megabytes));
  const spread =
    times.length === 1
      ? "one round"
      : `median of ${times.length}, ${Math.min(...times).toFixed(0)} to ${Math.max(...times).toFixed(0)}`;
  console.log(
    `  ${name.padEnd(16)}${ms.toFixed(0).padStart(7)} ms (${spread}), ` +
      `${cpuMs.toFixed(0)} ms of CPU, ${megabytes.toFixed(0)} MB`,
  );
  return { ms, cpuMs, megabytes };
}

/** Prints a figure beside its target, and says whether it is met. */
export function atMost(target: number, figure: number, unit: string): boolean {
  return verdict(`${figure.toFixed(2)}${unit}, against at most ${target}`, figure <= target);
}

/** Where promptfoo is not installed, nothing is claimed and nothing is missed. */
export function beatsPromptfoo(target: number, ours: Cost, theirs: Cost | undefined): boolean {
  if (!theirs) {
    console.log("  Not measured against promptfoo: JUDGELENS_PROMPTFOO is not set.");
    return true;
  }
  const ratio = theirs.ms / ours.ms;
  const words = `${ratio.toFixed(1)}× as fast as promptfoo, against at least ${target}`;
  return verdict(words, ratio >= target);
}

function verdict(words: string, met: boolean): boolean {
  console.log(`  ${words}: ${met ? "met" : "MISSED"}`);
  return met;
}
