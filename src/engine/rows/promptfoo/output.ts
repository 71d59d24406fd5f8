import type { Code, CodeResult } from "../../../core/checks/code";
import type { Row, RowContent } from "../../../core/datasets/row";
import { asText, tryParse } from "../../../core/json";
import { valueInAnswer } from "../../../core/json-path";
import type { Response, Test } from "../../../core/promptfoo/test";
import type { Unscored } from "../../../core/runs/verdict";
import type { RowContext } from "../context";

interface Finished {
  content?: RowContent;
  outcome?: Unscored;
  placeholder?: true;
}

/** Takes a reply through the provider's steps and the test's transform, and notes what it took. */
export async function finishOutput(
  row: Row,
  test: Test,
  content: RowContent,
  context: RowContext,
): Promise<Finished> {
  if (content.output === undefined) return {};
  const { generation, isDryRun, cancellation } = context;
  const { json, path, transforms = [] } = generation?.steps ?? {};
  const text = generation?.promptOf?.(row);
  const prompt = typeof text === "string" ? text : "";
  let output: unknown =
    test.output ?? (json ? tryParse(content.output) : undefined) ?? content.output;
  if (path !== undefined && test.output === undefined) {
    const found = valueInAnswer(content.output, path);
    if ("miss" in found) return failed(`The service's reply has no output. ${found.miss}`);
    output = typeof found.value === "string" ? found.value : tryParse(asText(found.value));
  }
  for (const step of [...transforms, test.transform ?? []].flat()) {
    // A dry run runs no code.
    if (isDryRun) return { placeholder: true };
    const made = await transformed(step, output, { ...test, response: { prompt } }, context);
    if (cancellation.cancelled.isSet)
      return { outcome: { status: "skipped", reason: cancellation.reason } };
    if ("fault" in made) return failed(`The transform in ${step.file} ${made.fault}.`);
    output = made.value;
  }
  const response: Response = { prompt, isValue: typeof output !== "string" || undefined };
  return { content: { ...content, output: asText(output), test: { ...test, response } } };
}

export async function transformed(
  step: Code,
  output: unknown,
  { vars, response }: Test,
  { code }: RowContext,
): Promise<CodeResult> {
  const prompt = { raw: response?.prompt, label: response?.prompt };
  const made = await code?.call(step, [output, { vars, prompt }]);
  if (made && ("fault" in made || (made.value ?? null) !== null)) return made;
  return { fault: "returned nothing. Where it has several lines, add a return" };
}

function failed(message: string): Finished {
  return { outcome: { status: "error", error: { code: "transform", message } } };
}
