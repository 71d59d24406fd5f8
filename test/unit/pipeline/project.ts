import { type JudgeRequest, scores } from "../../harness/model-server";
import { jsonl } from "../../harness/scratch";

/** Each answer carries the score that `graded` gives it. */
export function gradedRows(count: number, loss = 0): string {
  return jsonl(
    Array.from({ length: count }, (_, index) => ({
      input: `Question ${index}`,
      output: `Grade ${4 + ((index * 5) % 7) - loss}.${" More.".repeat(index % 4)}`,
      tags: [index % 3 === 0 ? "billing" : "returns"],
    })),
  );
}

export function graded(request: JudgeRequest): string {
  return scores(request, Number(/Grade (\d+)/.exec(request.text)?.[1]));
}

export function suiteFor(baseUrl: string, more = ""): string {
  return `judge: { model: "openai-compatible:judge", baseUrl: "${baseUrl}"${more} }\n`;
}
