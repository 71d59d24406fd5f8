import { plural } from "./wording";

/** How far a task has come. The counts of rows are those of its current stage. */
export interface Progress {
  /** Most tasks take each row to its verdict in one stage, `judge`. */
  stage: "outputs" | "judge" | "tournament";
  done: number;
  total: number;
  errors: number;
  /** How much longer a server has asked the task to wait. */
  pauseMs: number;
  /** Why its calls are being held back, if they are. */
  slowdown?: Slowdown;
}

/** What holds back the calls to one model. */
export type Hold =
  | { reason: "wait"; seconds: number }
  | { reason: "rate"; perMinute: number }
  | { reason: "at-once"; calls: number }
  /** `set`: by the user's own limits. */
  | { reason: "refusing" | "silent" | "queue" | "set" };

export type Slowdown = Hold & { role: string };

/** Short enough for one line of a terminal, beside the count of rows. */
export function describeSlowdown(slowdown: Slowdown): string {
  const server = `the ${slowdown.role}'s server`;
  switch (slowdown.reason) {
    case "wait":
      return `${server} asked for a wait: ${slowdown.seconds} s to go`;
    case "rate":
      return `${server} is busy, so it gets ${plural(roughly(slowdown.perMinute), "call")} a minute`;
    case "at-once":
      return `${server} is busy, so it gets ${plural(slowdown.calls, "call")} at once`;
    case "refusing":
      return `${server} is refusing calls`;
    case "silent":
      return `${server} is not answering`;
    case "queue":
      return `${server} answers calls in turn`;
    case "set":
      return "keeping to your limit per minute";
  }
}

/** For the editor, which has room for a sentence. */
export function slowdownSentence(slowdown: Slowdown): string {
  return `Slowed: ${describeSlowdown(slowdown)}.`;
}

function roughly(count: number): number {
  return Math.max(1, Math.round(Number(count.toPrecision(2))));
}
