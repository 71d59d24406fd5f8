import type { Row, RowContent } from "../datasets/row";
import { asText, type JsonObject } from "../json";
import type { Message, ModelRequest } from "../models/model";
import type { JudgingSettings } from "../suite/settings";
import type { RenderFault, Template } from "../templates/template";
import { isModel, type Subject } from "./subject";

const ROLES: readonly string[] = ["system", "user", "assistant"];

/** How a row becomes a request to the target, and the reply becomes a row to judge. */
export interface Generation {
  request(row: Row): ModelRequest | { fault: RenderFault };
  content(row: Row, request: ModelRequest, reply: string): RowContent;
}

export function generationFor(
  { target }: Subject,
  template: Template | undefined,
  { showPrompt }: Pick<JudgingSettings, "showPrompt">,
): Generation {
  return {
    request: (row) => template?.render(variablesOf(row)) ?? inputAsRequest(row.content),
    content: (row, { messages }, output) => ({
      ...awaitingOutput(row),
      ...(showPrompt && { input: messages }),
      model: isModel(target) ? target.model : undefined,
      output,
    }),
  };
}

/** Every field, under its own name and under its standard one. */
export function variablesOf({ content, fields }: Row): JsonObject {
  return { ...content, ...fields };
}

/** The row as the judge will see it, but for its output. What was said of old outputs goes. */
export function awaitingOutput(row: Row): RowContent {
  const { output_a, output_b, outputs, steps, label, model_a, model_b, ...kept } = row.content;
  return { ...kept, input: kept.input ?? variablesAsText(row), output: "" };
}

/** It must not depend on the prompt, or an edit would change what the judge is asked. */
function variablesAsText({ fields, mapping }: Row): string | undefined {
  const lines = mapping.unused.map((name) => `${name}: ${asText(fields[name])}`);
  return lines.length > 0 ? lines.join("\n") : undefined;
}

/** Without a prompt, a model is given the row's input as it stands. */
function inputAsRequest({ input }: RowContent): ModelRequest | { fault: RenderFault } {
  if (input === undefined) {
    return {
      fault: { message: 'has no "input" to send to the target. Add one, or name a prompt.' },
    };
  }
  if (typeof input === "string") return { messages: [{ role: "user", content: input }] };
  const messages = input.map(({ role, content }) => ({
    role: ROLES.includes(role) ? (role as Message["role"]) : "user",
    content,
  }));
  return { messages };
}
