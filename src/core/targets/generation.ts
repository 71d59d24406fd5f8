import type { Row, RowContent } from "../datasets/row";
import { setContent } from "../datasets/shapes/reading/content";
import { asText, isObject, type JsonObject, parseExact } from "../json";
import type { TargetField } from "../judging/mode";
import type { Message, ModelRequest } from "../models/model";
import { DEFAULT_MODE, type ModeName, MODES } from "../modes/modes";
import type { RenderFault, Template } from "../prompts/template";
import type { JudgingSettings } from "../suite/settings";
import { excerpt } from "../text";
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

export type Made = Pick<RowContent, TargetField>;

const FIELDS: TargetField[] = ["output", "contexts", "steps"];

/** JSON with an `output` or `steps` is read as a dataset's row would be. All else is the output. */
export function readProgramReply(reply: string): Made {
  const json = objectIn(reply);
  if (!json || !("output" in json || Array.isArray(json.steps))) return { output: reply };
  const made: Made = {};
  for (const field of FIELDS) setContent(made, field, json[field]);
  // Having found or called nothing is a result, and not a missing field.
  if (Array.isArray(json.contexts)) made.contexts ??= [];
  if (Array.isArray(json.steps)) made.steps ??= [];
  return made;
}

/** What a reply lacks for the mode, if anything. It reads on from "The target". */
function lackIn(
  row: RowContent,
  wanted: TargetField[],
  mode: ModeName,
  reply: string,
): string | undefined {
  const missing = wanted.find((field) => row[field] === undefined);
  if (!missing) return undefined;
  const keys = [...new Set(["output", ...wanted])].map((key) => `"${key}"`).join(" and ");
  return (
    `gave no "${missing}", which ${mode} judging needs. Return one JSON object with ${keys}, ` +
    `and nothing around it. It gave: ${excerpt(reply, 200) || "nothing"}`
  );
}

function objectIn(reply: string): Record<string, unknown> | undefined {
  try {
    const json = parseExact(reply);
    return isObject(json) ? json : undefined;
  } catch {
    return undefined;
  }
}
