import { structured } from "./reading/literal";
import { readTurns } from "./reading/messages";
import { replyClaims, transcriptClaims } from "./reading/transcript";
import { member } from "./reading/values";
import type { Claims, RowView, Shape } from "./shape";

/** Flat rows need no more than their names: query, response, context and ground_truth. */
export const azure: Shape = {
  name: "Azure AI evaluation",
  signs: ["conversation", "query"],
  read: (row) => readConversation(row) ?? readAgentRun(row),
};

function readConversation(row: RowView): Claims | undefined {
  const found = row.find("conversation");
  const conversation = structured(found?.value);
  const turns = readTurns(member(conversation, "messages"));
  if (!found || !turns) return undefined;
  row.take(found.path);
  const path = `${found.path}.messages`;
  const claims = transcriptClaims(turns, path);
  const own = member(turns.at(-1)?.source, "context");
  const shared = member(conversation, "context");
  if (own !== undefined) claims.contexts = { path: `${path}[-1].context`, value: own };
  else if (shared !== undefined) claims.contexts = { path: `${found.path}.context`, value: shared };
  return claims;
}

/** An agent's response is a list of messages. */
function readAgentRun(row: RowView): Claims | undefined {
  const response = row.find("query") && row.find("response");
  const turns = response && readTurns(response.value);
  if (!response || !turns?.every(({ role }) => role === "assistant" || role === "tool")) {
    return undefined;
  }
  row.take(response.path);
  const { output, steps } = replyClaims(turns, response.path);
  return { output, steps: steps && { ...steps, settled: true } };
}
