import { isObject } from "../../json";
import { bareParts } from "./reading/media";
import { textOf } from "./reading/messages";
import { keyOf, listOf, member } from "./reading/values";
import type { Claims, Shape } from "./shape";

/** One turn of an eval case. What it records is what the agent should do, not what it did. */
export const adk: Shape = {
  name: "Google ADK",
  signs: ["user_content", "expected_tool_use"],
  read(row) {
    const asked = row.find("user_content");
    if (!asked || !isObject(asked.value)) return row.find("expected_tool_use") && {};
    const claims: Claims = { input: row.settle(asked, adkContent(asked.value)) };
    const answer = row.free("final_response");
    if (answer) claims.reference = row.settle(answer, adkText(answer.value));
    const data = row.free("intermediate_data");
    const key = keyOf(data?.value, "tool_uses", "invocation_events");
    if (data && key) {
      row.take(data.path);
      const uses = listOf(member(data.value, key));
      claims.expected_steps = { path: `${data.path}.${key}`, value: uses.flatMap(callsIn) };
    }
    return claims;
  },
};

export function adkText(content: unknown): string {
  return textOf(isObject(content) ? content.parts : content);
}

/** Its text, or its parts if some are not text. */
export function adkContent(content: unknown): unknown {
  return bareParts(member(content, "parts")) ?? adkText(content);
}

/** A tool use is a call; an event holds its calls among its parts. */
function callsIn(item: unknown): unknown[] {
  if (member(item, "name") !== undefined) return [item];
  const parts = listOf(member(member(item, "content"), "parts"));
  return parts.flatMap((part) => listOf(member(part, "function_call")));
}
