import type { RowContent, Step, Tool } from "../../datasets/row";
import { answerBlock, backgroundBlocks, type Block } from "../../judging/messages";

/** Each part of a step has a fence of its own, so that no result can pose as a further step. */
function stepBlocks(steps: Step[] = [], title = "STEP"): Block[] {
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

/** No check's result is in it, so a change to the checks buys no new verdict. */
export function traceBlocks(row: RowContent): Block[] {
  const { tools = [] } = row;
  const blocks = backgroundBlocks(row, true);
  if (tools.length > 0) blocks.push(["TOOLS", tools.map(describeTool).join("\n")]);
  return [
    ...blocks,
    ...stepBlocks(row.expected_steps, "EXPECTED STEP"),
    ...stepBlocks(row.steps),
    answerBlock(row),
  ];
}
