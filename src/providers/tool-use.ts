// How each API is told whether, and how often, the model may call a tool.

import type { JsonObject } from "../core/json";
import type { ModelRequest } from "../core/models/model";

export function chatToolUse({ toolChoice: choice, parallelCalls }: ModelRequest): JsonObject {
  return {
    tool_choice: typeof choice === "object" ? { type: "function", function: choice } : choice,
    parallel_tool_calls: parallelCalls,
  };
}

export function anthropicToolUse({ toolChoice: choice, parallelCalls }: ModelRequest): JsonObject {
  if (choice === "none") return { tool_choice: { type: "none" } };
  const single = parallelCalls === false ? { disable_parallel_tool_use: true } : undefined;
  if (typeof choice === "object") return { tool_choice: { type: "tool", ...choice, ...single } };
  return (choice ?? single) ? { tool_choice: { type: choice ? "any" : "auto", ...single } } : {};
}

export function geminiToolUse({ toolChoice: choice }: ModelRequest): JsonObject {
  if (!choice) return {};
  const only = typeof choice === "object" && { allowedFunctionNames: [choice.name] };
  const mode = choice === "none" ? "NONE" : "ANY";
  return { toolConfig: { functionCallingConfig: { mode, ...only } } };
}

/** Calls cannot be forbidden, so for `none` no tool is offered. */
export function bedrockToolUse({ toolChoice: choice }: ModelRequest): JsonObject {
  if (typeof choice === "object") return { toolChoice: { tool: choice } };
  return choice === "required" ? { toolChoice: { any: {} } } : {};
}
