import type { RowContent } from "../../datasets/row";
import { isObject } from "../../json";
import { excerpt, quoteAll } from "../../text";
import { type Call, callsOf, errorOf } from "./calls";
import type { TrajectoryFinding } from "./findings";
import type { AgentCheck, CheckLevel } from "./suite-keys";
import { quoteTool } from "./wording";

export interface Trace {
  row: RowContent;
  calls: Call[];
  maxSteps: number | undefined;
  trajectory: TrajectoryFinding | undefined;
}

export interface Fault {
  step?: number;
  message: string;
  /** The agent was told of its mistake, and went on to make a call that worked. */
  recovered?: boolean;
}

/** Undefined where the row gives the check nothing to look at. */
type Found = Fault[] | undefined;

interface TraceCheck {
  /** What holds of a row that passes. */
  name: string;
  level: CheckLevel;
  find: (trace: Trace) => Found;
}

export const TRACE_CHECKS: Record<AgentCheck, TraceCheck> = {
  malformedCall: { name: "well-formed calls", level: "fail", find: malformedCalls },
  unknownTool: { name: "known tools", level: "fail", find: unknownTools },
  missingArguments: { name: "required arguments", level: "fail", find: missingArguments },
  repeatedCall: { name: "no repeated call", level: "warn", find: repeatedCalls },
  toolError: { name: "no tool error", level: "warn", find: toolErrors },
  stepBudget: { name: "step budget", level: "fail", find: callsOverBudget },
  stepLimit: { name: "step limit", level: "fail", find: limitReached },
  expectedToolUnused: { name: "expected tools used", level: "fail", find: unusedTools },
  noFinalAnswer: { name: "final answer", level: "warn", find: missingAnswer },
  trajectory: { name: "trajectory", level: "fail", find: wrongTrajectory },
};

/** A mistake in a call. A later call that works puts it right, and `remedy` is the last such. */
function mistake(call: Call, message: string, remedy: Call | undefined): Fault {
  const recovered = call.failed && remedy !== undefined && remedy.number > call.number;
  return { step: call.number, message, recovered };
}

/** The last call that worked, of all and of each tool. */
function lastWorking(calls: Call[]): { ofAll: Call | undefined; ofTool: Map<string, Call> } {
  const worked = calls.filter(({ failed }) => !failed);
  return { ofAll: worked.at(-1), ofTool: new Map(worked.map((call) => [call.tool, call])) };
}

function malformedCalls({ calls }: Trace): Found {
  if (calls.length === 0) return undefined;
  const { ofAll, ofTool } = lastWorking(calls);
  return calls.flatMap((call) => {
    if (call.tool.trim() === "") return mistake(call, "The call names no tool.", ofAll);
    if (call.values !== undefined) return [];
    const message = `The arguments of ${quoteTool(call.tool)} are not valid JSON.`;
    return mistake(call, message, ofTool.get(call.tool));
  });
}

function unknownTools({ row: { tools }, calls }: Trace): Found {
  if (!tools || calls.length === 0) return undefined;
  const known = new Set(tools.map(({ name }) => name));
  const { ofAll } = lastWorking(calls);
  return calls
    .filter(({ tool }) => tool.trim() !== "" && !known.has(tool))
    .map((call) => mistake(call, `${quoteTool(call.tool)} is not among the tools.`, ofAll));
}

function missingArguments({ row: { tools = [] }, calls }: Trace): Found {
  const required = new Map(tools.map((tool) => [tool.name, tool.required]));
  // A trace of bare names does not record arguments, which is not to say that there were none.
  const checkable = calls.filter(
    ({ tool, step, values }) =>
      required.get(tool) && step.arguments !== undefined && values !== undefined,
  );
  if (checkable.length === 0) return undefined;
  const { ofTool } = lastWorking(calls);
  return checkable.flatMap((call) => {
    const given = new Set(isObject(call.values) ? Object.keys(call.values) : []);
    const lacking = required.get(call.tool)?.filter((name) => !given.has(name)) ?? [];
    if (lacking.length === 0) return [];
    const message = `The call to ${quoteTool(call.tool)} lacks ${quoteAll(lacking)}.`;
    return mistake(call, message, ofTool.get(call.tool));
  });
}

/** A retry or a poll that brings something new is no repeat. */
function repeatedCalls({ calls }: Trace): Found {
  const recorded = calls.filter(({ step }) => step.arguments !== undefined);
  if (recorded.length === 0) return undefined;
  const firsts = new Map<string, number>();
  return recorded.flatMap(({ number, tool, argumentsKey, step }) => {
    const key = JSON.stringify([tool, argumentsKey, step.result, step.error]);
    const first = firsts.get(key);
    if (first !== undefined) {
      return { step: number, message: `The call to ${quoteTool(tool)} repeats step ${first}.` };
    }
    firsts.set(key, number);
    return [];
  });
}

function toolErrors({ row: { steps = [] } }: Trace): Found {
  if (steps.every(({ result, error }) => (result ?? error) === undefined)) return undefined;
  return steps.flatMap((step, index) => {
    const error = errorOf(step);
    if (error === undefined) return [];
    const tool = step.tool ? quoteTool(step.tool) : "A tool";
    return { step: index + 1, message: `${tool} failed (${excerpt(error, 80)}).` };
  });
}

function callsOverBudget({ calls, maxSteps }: Trace): Found {
  if (maxSteps === undefined) return undefined;
  const firstOver = calls[maxSteps];
  const message = `${calls.length} calls were made, and the budget is ${maxSteps}.`;
  return firstOver ? [{ step: firstOver.number, message }] : [];
}

function limitReached({ row }: Trace): Found {
  if (row.endedBy !== "step-limit") return undefined;
  return [
    { message: "The target was still calling tools when it reached maxSteps, and was stopped." },
  ];
}

function unusedTools({ row, calls }: Trace): Found {
  const expected = new Set(callsOf(row.expected_steps).map(({ tool }) => tool));
  if (expected.size === 0) return undefined;
  for (const { tool } of calls) expected.delete(tool);
  return [...expected].map((tool) => ({ message: `${quoteTool(tool)} was never called.` }));
}

function missingAnswer({ row }: Trace): Found {
  // It was given no chance to answer.
  if (row.endedBy) return undefined;
  return row.output?.trim() ? [] : [{ message: "The agent gave no final answer." }];
}

function wrongTrajectory({ trajectory }: Trace): Found {
  return trajectory && (trajectory.matches ? [] : [{ message: trajectory.reason }]);
}
