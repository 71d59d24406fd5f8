import { UserError } from "../errors";
import type { RunFacts } from "./history";

const LONGEST_NAME = 80;
const CHOICES_SHOWN = 5;
/** So that a slip of the finger does not fit some id by chance. */
const SHORTEST_PART = 4;

export interface Referable extends Pick<RunFacts, "runId" | "dataset" | "variant"> {
  name?: string;
  pinned: boolean;
}

/** Whether it stands for a different run in each line of history. */
export function isRelative(reference: string): boolean {
  return reference === "latest" || reference === "pinned";
}

/** Finds a run, among `runs` (newest first), by `latest`, `pinned`, id, name or part of an id. */
export function findRun<Run extends Referable>(runs: Run[], reference: string): Run | undefined {
  if (reference === "latest") return runs[0];
  const [run, ...others] = candidates(runs, reference);
  if (!run || others.length === 0) return run;
  const lines = [run, ...others]
    .slice(0, CHOICES_SHOWN)
    .map(({ runId, dataset, variant = "" }) => `  ${runId}  ${dataset} ${variant}`.trimEnd());
  throw new UserError(
    [`"${reference}" fits ${others.length + 1} runs. Give the id of one:`, ...lines].join("\n"),
  );
}

function candidates<Run extends Referable>(runs: Run[], reference: string): Run[] {
  if (reference === "pinned") return runs.filter(({ pinned }) => pinned);
  const exact = runs.filter(({ runId, name }) => runId === reference || name === reference);
  if (exact.length > 0 || reference.length < SHORTEST_PART) return exact;
  return runs.filter(({ runId }) => runId.includes(reference));
}

/** Why a run cannot have this name, if it cannot. */
export function nameFault(name: string): string | undefined {
  if (isRelative(name)) {
    return `"${name}" already stands for the ${name} run. Choose another name.`;
  }
  if (/^\d{8}-\d{6}/.test(name)) return `"${name}" reads as a run's id. Choose another name.`;
  if (name.length > LONGEST_NAME || /\p{Cc}/u.test(name)) {
    return `A run's name must be one line of at most ${LONGEST_NAME} characters.`;
  }
  return undefined;
}
