import type { Row, RowContent } from "../datasets/row";
import { asText, type JsonObject } from "../json";
import type { Message, ModelRequest } from "../models/model";
import { DEFAULT_MODE, MODES } from "../modes/modes";
import type { RenderFault, Template } from "../prompts/template";
import type { JudgingSettings } from "../suite/settings";
import { lackIn, readProgramReply } from "./program-reply";
import { isModel, type Variant } from "./variant";

const ROLES: readonly string[] = ["system", "user", "assistant"];

/** How a row becomes a request to the target, and the reply becomes a row to judge. */
export interface Generation {
  request(row: Row): ModelRequest | { fault: RenderFault };
  /** The row as the judge will see it, with blanks for what the target is yet to make. */
  awaiting(row: Row): RowContent;
  /** A `lack` reads on from "The target". */
  content(row: Row, request: ModelRequest, reply: string): RowContent | { lack: string };
  /** What the user should know about the replies so far. */
  notices: Set<string>;
}

type Settings = Partial<Pick<JudgingSettings, "showPrompt" | "mode">>;

export function generationFor(
  { target }: Variant,
  template: Template | undefined,
  settings: Settings,
): Generation {
  if (!isModel(target)) return programGeneration(template, settings);
  return {
    request: (row) => template?.render(variablesOf(row)) ?? inputAsRequest(row.content),
    awaiting: awaitingOutput,
    content: (row, { messages }, output) => ({
      ...awaitingOutput(row),
      ...(settings.showPrompt && { input: messages }),
      model: target.model,
      output,
    }),
    notices: new Set(),
  };
}

/** A program's request is one message, which holds the row as JSON. */
function programGeneration(
  template: Template | undefined,
  { showPrompt, mode = DEFAULT_MODE.name }: Settings,
): Generation {
  const { fromTarget: wanted = ["output"] } = MODES[mode].rows;
  const notices = new Set<string>();
  return {
    request(row) {
      const variables = variablesOf(row);
      const prompt = template?.render(variables);
      if (prompt && "fault" in prompt) return prompt;
      const content = asText({ ...variables, ...(prompt && { renderedPrompt: prompt.messages }) });
      return { messages: [{ role: "user", content }] };
    },
    awaiting: (row) => ({
      ...(wanted.includes("contexts") && { contexts: ["…"] }),
      ...awaitingOutput(row),
    }),
    content(row, _, reply) {
      const made = readProgramReply(reply);
      // Steps show what was retrieved, so where they are judged no contexts are lost.
      if (!wanted.includes("steps")) {
        if (made.steps) notices.add(unjudged("steps", "agent"));
        else if (made.contexts && !wanted.includes("contexts"))
          notices.add(unjudged("contexts", "rag"));
      }
      const content = { ...awaitingOutput(row), model: undefined, output: undefined, ...made };
      const prompt = showPrompt ? template?.render(variablesOf(row)) : undefined;
      if (prompt && "messages" in prompt) content.input = prompt.messages;
      const lack = lackIn(content, wanted, mode, reply);
      return lack === undefined ? content : { lack };
    },
    notices,
  };
}

function unjudged(field: string, mode: string): string {
  return `The target returns ${field}. To judge them, write mode: ${mode} in the suite.`;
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
