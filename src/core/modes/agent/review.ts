import type { CheckResult } from "../../checks/check";
import type { RowContent } from "../../datasets/row";
import { callsOf } from "./calls";
import { type AgentFault, type AgentFindings, describeFault } from "./findings";
import { AGENT_CHECKS, type AgentSettings } from "./suite-keys";
import { TRACE_CHECKS } from "./trace-checks";
import { matchTrajectory } from "./trajectory";
import { firstFew } from "./wording";

interface Review {
  /** Of the checks that apply to the row and can fail it. */
  results: CheckResult[];
  /** What the checks that only warn have found. */
  notes: string[];
  findings: AgentFindings;
}

/** All that can be said of a trace without a model. */
export function reviewTrace(row: RowContent, settings: AgentSettings = {}): Review {
  const { checks: levels = {}, maxSteps } = settings;
  const calls = callsOf(row.steps);
  const trajectory =
    levels.trajectory === "off" ? undefined : matchTrajectory(row, calls, settings);
  const results: CheckResult[] = [];
  const notes: string[] = [];
  const faults: AgentFault[] = [];

  for (const check of AGENT_CHECKS) {
    const { name, level: usualLevel, find } = TRACE_CHECKS[check];
    const chosenLevel = levels[check] ?? usualLevel;
    if (chosenLevel === "off") continue;
    const found = find({ row, calls, maxSteps, trajectory });
    if (!found) continue;
    if (found.length === 0) {
      if (chosenLevel === "fail") results.push({ name, pass: true });
      continue;
    }
    const forgiven = levels[check] === undefined && found.every(({ mended }) => mended);
    const level = forgiven ? "warn" : chosenLevel;
    const reason = firstFew(found.map(describeFault));
    if (level === "fail") results.push({ name, pass: false, reason });
    else notes.push(reason);
    for (const { step, message } of found) faults.push({ check, level, step, message });
  }
  return { results, notes, findings: { mode: "agent", faults, trajectory } };
}
