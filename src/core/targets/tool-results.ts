// The results that are written in a row or a suite, which stand in for running a tool.

import type { Row, Step } from "../datasets/row";
import { structured } from "../datasets/shapes/reading/literal";
import { readSteps } from "../datasets/shapes/reading/steps";
import { member } from "../datasets/shapes/reading/values";
import { asText, isObject } from "../json";
import { type Call, callsOf, hasArgumentsOf } from "../modes/agent/calls";

export const RESULTS_FIELD = "tool_results";

export const RESULTS_FORMS =
  "must map each tool's name to its result, or be a list such as [{ tool: …, arguments: …, result: … }]";

/** A map of results by tool, or a list of steps. Undefined for anything else. */
export function readResults(value: unknown): Step[] | undefined {
  const given = structured(value ?? []);
  if (isObject(given)) {
    return Object.entries(given).map(([tool, result]) => ({ tool, result: asText(result) }));
  }
  if (given === "") return [];
  const steps = Array.isArray(given) ? readSteps(given) : undefined;
  return steps?.every(isResult) ? steps : undefined;
}

function isResult({ tool, result, error }: Step): boolean {
  return Boolean(tool) && (result ?? error) !== undefined;
}

interface ResultSettings {
  ofSuite: Step[];
  /** Whether any tool is offered. If not, a row's fields are not read as results. */
  hasTools: boolean;
  /** False lets an expected step's result serve a call with other arguments. */
  matchArguments: boolean | undefined;
}

/** A row's lists of results, in the order in which they are searched. Undefined if its own is malformed. */
export function resultLists(row: Row, settings: ResultSettings): Step[][] | undefined {
  const { hasTools, ofSuite, matchArguments } = settings;
  const own = hasTools ? readResults(member(row.fields, RESULTS_FIELD)) : [];
  if (!own) return undefined;
  const { expected_steps: expected = [], steps = [] } = row.content;
  const loose = matchArguments === false ? expected : [];
  const lists = [
    own,
    expected,
    hasTools ? steps : [],
    loose.map((step) => ({ ...step, arguments: undefined })),
    ofSuite,
  ];
  return lists.map((list) => list.filter(isResult)).filter((list) => list.length > 0);
}

/** Answers the calls of one conversation. */
export class ToolResults {
  private readonly lists: Call[][];
  private readonly used = new Set<Call>();

  constructor(lists: Step[][]) {
    this.lists = lists.map((list) => callsOf(list));
  }

  /** Results that give arguments come first. Several that fit are used in turn, and the last stays. */
  next(step: Step): Pick<Step, "result" | "error"> | undefined {
    const [call] = callsOf([step]);
    // No program could run a call whose arguments it cannot read.
    if (!call || !isObject(call.values)) return undefined;
    for (const list of this.lists) {
      const fitting = list.filter((one) => one.tool === call.tool && hasArgumentsOf(one, call));
      const specific = fitting.filter((one) => one.step.arguments !== undefined);
      const best = specific.length > 0 ? specific : fitting;
      const found = best.find((one) => !this.used.has(one)) ?? best.at(-1);
      if (!found) continue;
      this.used.add(found);
      const { result, error } = found.step;
      return error === undefined ? { result } : { error };
    }
    return undefined;
  }
}
