import { asText, isObject } from "../../../json";
import type { Step } from "../../row";
import { structured } from "./literal";
import { isMarkedFailed, readTurns, type Turn } from "./messages";
import { isBlank, listOf, member } from "./values";

const TOOL_NAME = /^[\w.-]+$/;
const OPENS_STEPS = /^\s*(?:\[\s*[{"']|\{\s*["'])/;

const OTHER_ARGUMENTS = [
  "args",
  "tool_input",
  "action_input",
  "input_parameters",
  "parameters",
  "input",
];

/** Reads tool calls in any of the usual spellings, or messages that hold them. */
export function readSteps(value: unknown): Step[] {
  const steps = structured(value);
  const turns = readTurns(steps);
  return turns ? stepsOf(turns) : (toolNames(steps) ?? listOf(steps)).map(toStep);
}

/** How many of the steps that `readSteps` would give are calls, for a fraction of its work. */
export function countCalls(items: unknown[]): number {
  const turns = readTurns(items);
  return (turns ? turns.flatMap(({ calls }) => calls) : items).filter((item) =>
    typeof item === "string" ? TOOL_NAME.test(item) : toolOf(callIn(item)) !== undefined,
  ).length;
}

/** A spreadsheet cuts a long cell short. Read as prose, such a trace would seem to make no call. */
export function isTornTrace(value: unknown): boolean {
  return typeof value === "string" && OPENS_STEPS.test(value) && structured(value) === value;
}

/** `find, refund`, as a table's cell lists calls. */
function toolNames(value: unknown): string[] | undefined {
  const names = typeof value === "string" ? value.trim().split(/[,;\n]/) : [];
  const trimmed = names.map((name) => name.trim());
  return names.length > 0 && trimmed.every((name) => TOOL_NAME.test(name)) ? trimmed : undefined;
}

function toStep(item: unknown): Step {
  if (typeof item === "string") return TOOL_NAME.test(item) ? { tool: item } : { text: item };
  const call = callIn(item);
  const tool = toolOf(call);
  const parts = {
    tool,
    arguments: argumentsOf(call),
    ...outcomeOf(item),
    text: member(item, "text", "thought", "reasoning"),
  };
  const present = Object.entries(parts).filter(([, part]) => part !== undefined);
  // A step in an unknown form reaches the judge whole.
  const understood = isObject(item) && Object.keys(item).length === present.length;
  if (tool === undefined && !understood) return { text: asText(item) };
  const step: Step = Object.fromEntries(present.map(([name, part]) => [name, asText(part)]));
  if (tool !== undefined && member(item, "with_previous") === true) step.withPrevious = true;
  return step;
}

function callIn(item: unknown): unknown {
  const wrapped = member(item, "function");
  return isObject(wrapped) ? wrapped : item;
}

/** A call that has lost its name is still a call, and a malformed one. */
function toolOf(call: unknown): unknown {
  const name = member(call, "tool", "tool_name", "name", "function");
  if (name !== undefined) return name;
  if (member(call, "action_input") !== undefined) return member(call, "action");
  return member(call, "arguments") === undefined ? undefined : "";
}

/** `arguments` is JSON text by every API's rule. Under other names a tool may take plain text. */
function argumentsOf(call: unknown): unknown {
  const value = member(call, ...OTHER_ARGUMENTS);
  const plain = typeof value === "string" && !/^\s*(?:[[{]|$)/.test(value);
  return member(call, "arguments") ?? (plain ? JSON.stringify(value) : value);
}

function outcomeOf(item: unknown): { result?: unknown; error?: unknown } {
  const result = member(item, "result", "output", "tool_output", "observation");
  const error = member(item, "error");
  if (!isBlank(error) && typeof error !== "boolean") return { result, error };
  if (error !== true && !isMarkedFailed(item)) return { result };
  return { error: errorText(result) };
}

/** A blank `error` means that there was none, so a failure without words is given some. */
function errorText(said: unknown): string {
  return isBlank(said) ? "No message" : asText(said);
}

/** Each result joins its call: by id, or else in order. */
export function stepsOf(turns: Turn[]): Step[] {
  const steps: Step[] = [];
  const waiting = new Map<unknown, Step>();
  /** A call without an id of its own waits under its step. */
  const withoutId = new Set<unknown>();
  for (const [place, turn] of turns.entries()) {
    const { text, calls, results } = turn;
    for (const result of results) {
      const inOrder = result.id === undefined ? waiting : withoutId;
      const [id] = waiting.has(result.id) ? [result.id] : inOrder.keys();
      const call = waiting.get(id);
      const outcome = result.failed ? { error: errorText(result.text) } : { result: result.text };
      waiting.delete(id);
      withoutId.delete(id);
      if (call) Object.assign(call, outcome);
      else steps.push(outcome);
    }
    if (!isBlank(text)) steps.push({ text });
    for (const [index, call] of calls.entries()) {
      const step = toStep(call);
      const id = callIdOf(call);
      const isTogether = index > 0 || (isCallItem(turn) && isCallItem(turns[place - 1]));
      if (isTogether && step.tool !== undefined) step.withPrevious = true;
      steps.push(step);
      const hasOwnId = id !== undefined && !waiting.has(id);
      waiting.set(hasOwnId ? id : step, step);
      if (!hasOwnId) withoutId.add(step);
    }
  }
  return steps;
}

export function callIdOf(call: unknown): unknown {
  return member(call, "call_id", "tool_call_id", "tool_use_id", "id");
}

/** OpenAI's Responses API gives each call of a reply as an item of its own. */
function isCallItem(turn: Turn | undefined): boolean {
  return turn?.source.type === "function_call" && turn.source.call_id !== undefined;
}
