import type { RowContent, Step, Tool } from "../datasets/row";
import type { Block } from "./messages";

/** Each part of a step has a fence of its own, so that no result can pose as a further step. */
export function stepBlocks(steps: Step[] = [], title = "STEP"): Block[] {
  return steps.flatMap((step, index) => {
    const call = [step.tool, step.arguments].filter((part) => part !== undefined);
    const parts = {
      MESSAGE: step.text,
      CALL: call.length > 0 ? call.join("\n") : undefined,
      RESULT: step.result,
      ERROR: step.error,
    };
    return Object.entries(parts).flatMap(([part, text]): Block[] =>
      text === undefined ? [] : [[`${title} ${index + 1} ${part}`, text]],
    );
  });
}

function describeTool({ name, description, required = [] }: Tool): string {
  const needs = required.length > 0 ? ` (requires ${required.join(", ")})` : "";
  return `- ${name}${needs}${description ? `: ${description}` : ""}`;
}

export function toolBlocks(tools: Tool[] = []): Block[] {
  return tools.length > 0 ? [["TOOLS", tools.map(describeTool).join("\n")]] : [];
}

/** Shown twice, a call would seem to be repeated. */
export function withoutStepsInInput(row: RowContent): RowContent {
  const { input, stepsInInput } = row;
  if (!stepsInInput || !Array.isArray(input)) return row;
  return { ...row, input: input.slice(0, input.findLastIndex(({ role }) => role === "user") + 1) };
}
