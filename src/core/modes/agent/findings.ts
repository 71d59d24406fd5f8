// Steps and expected steps are counted from 1, as they stand in the row.

import { type FindingLine, type FindingsReader, passOrFail } from "../../judging/findings";
import type { AgentCheck, TrajectoryMatch } from "./suite-keys";

export interface AgentFault {
  check: AgentCheck;
  level: "fail" | "warn";
  /** Absent for a fault of the whole trace. */
  step?: number;
  message: string;
}

/** One line of the diff between the calls that were expected and those that were made. */
export type CallDiff =
  | { kind: "matched" | "out-of-order" | "other-arguments"; expected: number; step: number }
  | { kind: "missing"; expected: number; step?: undefined }
  | { kind: "extra"; expected?: undefined; step: number };

export interface TrajectoryFinding {
  match: TrajectoryMatch;
  matchArguments: boolean;
  matches: boolean;
  /** The result, as a sentence. */
  reason: string;
  diff: CallDiff[];
}

export interface AgentFindings {
  mode: "agent";
  faults: AgentFault[];
  /** Absent where the row does not say which calls it expects, or the check is off. */
  trajectory?: TrajectoryFinding;
}

export function describeFault({ step, message }: Pick<AgentFault, "step" | "message">): string {
  return step ? `Step ${step}: ${message}` : message;
}

export const agentFindings: FindingsReader<AgentFindings> = {
  report({ trajectory, faults }) {
    const calls = trajectory
      ? [{ text: trajectory.reason, mark: passOrFail(trajectory.matches) }]
      : [];
    // The faults that fail a trace are among its checks.
    const warnings = faults
      .filter(({ level }) => level === "warn")
      .map((fault): FindingLine => ({ text: describeFault(fault), mark: "warning" }));
    return {
      sections: [{ title: "Expected calls", lines: calls }, { lines: warnings }],
      covers: faults.map(({ message }) => message),
    };
  },
};
