// A judge and a writer whose right answers are written in the rows.

import { join } from "node:path";
import { evaluateDataset } from "../../../src/index";
import type { Run } from "../../../src/library/public";
import { type JudgeRequest, type Respond, scores } from "../../harness/model-server";

export const [JUDGE, WRITER] = ["openai-compatible:judge", "openai-compatible:writer"];

const MODES = [
  { name: "invents a policy", definition: "States a made-up rule.", statement: "Invents no rule" },
  { name: "is rude", definition: "Is rude to the customer.", statement: "Is polite" },
];

/** The judge gives the text between the brackets as its reason for failing the row. */
export function row(id: string, fault?: string) {
  return { id, input: `Question ${id}?`, output: fault ? `Answer [${fault}]` : "A fine answer." };
}

export function blocks({ text }: JudgeRequest, kind: "FAILURE" | "MODE") {
  const found = text.matchAll(new RegExp(`<<<${kind} (\\w+) \\w+>>>\\n([^]*?)\\n<<<END`, "g"));
  return Array.from(found, ([, name, content]) => ({ name, content }));
}

export const respond: Respond = (request) => {
  if (request.criteria.length > 0) {
    const fault = /Answer \[(.*?)\]/.exec(request.text)?.[1];
    if (fault === "broken") return { status: 400 };
    return fault ? scores(request, 2, fault) : scores(request, 9);
  }
  const modes = blocks(request, "MODE");
  if (modes.length === 0) return JSON.stringify({ modes: MODES });
  const sorted = blocks(request, "FAILURE").map(({ name, content }) => {
    const word = /made-up|rude/.exec(content)?.[0];
    return [name, modes.find((mode) => word && mode.content.includes(word))?.name ?? "other"];
  });
  return JSON.stringify(Object.fromEntries(sorted));
};

export async function judged(folder: string, baseUrl: string, file = "orders.jsonl"): Promise<Run> {
  for await (const event of evaluateDataset(join(folder, file), { judge: JUDGE, baseUrl }))
    if (event.type === "end") return event.run;
  throw new Error("The run did not end.");
}
