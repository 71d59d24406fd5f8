import type { JsonObject } from "../../json";
import { structured } from "./reading/literal";
import { readTurns } from "./reading/messages";
import { transcriptClaims } from "./reading/transcript";
import { isBlank, keyOf, member } from "./reading/values";
import type { Claims, RowView, Shape } from "./shape";

/** `retrieval_context` is what the model was given; `context` is what it ideally would have been. */
export const deepEval: Shape = {
  name: "DeepEval",
  signs: ["turns", "retrieval_context"],
  read(row) {
    const conversation = readConversation(row);
    const retrieved = row.free("retrieval_context");
    if (!retrieved || row.find("contexts", "retrieved_contexts")) return conversation;
    const own = row.settle(retrieved);
    const contexts = own.value === null ? (conversation?.contexts ?? own) : own;
    return { ...conversation, contexts };
  },
};

function readConversation(row: RowView): Claims | undefined {
  const found = row.find("turns");
  const turns = found && readTurns(structured(found.value));
  if (!found || !turns) return undefined;
  row.take(found.path);
  const claims = transcriptClaims(turns, found.path);
  const last = turns.at(-1)?.source;
  const fromLast = (name: string): Claims["steps"] => {
    const value = member(last, name);
    return isBlank(value) ? undefined : { path: `${found.path}[-1].${name}`, value, settled: true };
  };
  return {
    ...claims,
    contexts: fromLast("retrieval_context"),
    steps: fromLast("tools_called") ?? claims.steps,
  };
}

/** Bars that belong to the text: a Markdown table, or `a || b`. */
const OTHER_BARS = /^[ \t]*\||\|[ \t]*$|\|\|/m;

/** DeepEval's tables join contexts with a bar. */
export function splitDeepEvalCell(cell: unknown, cells: JsonObject): unknown {
  if (typeof cell !== "string" || !cell.includes("|") || OTHER_BARS.test(cell)) return cell;
  const fits =
    keyOf(cells, "retrieval_context") && keyOf(cells, "actual_output", "expected_output");
  return fits ? cell.split("|") : cell;
}
