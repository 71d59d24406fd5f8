import { type ChatMessage, inputText, type Row, type RowContent } from "../datasets/row";
import { setContent, takeCallsFromOutput } from "../datasets/shapes/reading/content";
import { follow } from "../datasets/shapes/reading/values";
import { asText, isObject, parseExact } from "../json";
import { judgesChats, judgesSteps, type TargetField } from "../judging/mode";
import type { Message, ModelRequest } from "../models/model";
import { DEFAULT_MODE, type ModeName, MODES } from "../modes/modes";
import type { ProviderSteps } from "../promptfoo/test";
import type { Rendered, RenderFault, Template } from "../prompts/template";
import type { JudgingSettings } from "../suite/settings";
import { excerpt } from "../text";
import { splitThinking } from "../thinking";
import type { Conversation } from "./conversation";
import { withCallsAsText, withEarlierCalls } from "./earlier-calls";
import { inputWithImages, programMessage } from "./row-images";
import { rowTools, type RowTools } from "./row-tools";
import { promptFor, withUserTurn } from "./system-prompt";
import { whyUnanswered } from "./tool-notices";
import { fieldsOf, variablesOf } from "./variables";
import { isModel, type Variant } from "./variant";

const ROLES: readonly string[] = ["system", "user", "assistant"];

/** How a row becomes a request to the target, and the reply becomes a row to judge. */
export interface Generation {
  /** A program is asked otherwise. */
  asksModel?: true;
  /** Whether `content` gives the rendered prompt as the input. */
  showsPrompt?: boolean;
  steps?: ProviderSteps;
  /** The prompt as one text, which is how promptfoo gives it to code. */
  promptOf?(row: Row): PromptText;
  request(row: Row): ModelRequest | { fault: RenderFault };
  /** The row as the judge will see it, with blanks for what the target is yet to make. */
  awaiting(row: Row, request?: ModelRequest): RowContent;
  /** Undefined for a program, and for a row whose request is a fault. */
  toolsOf?(row: Row): RowTools | undefined;
  /** Of a conversation that has ended. A `lack` reads on from "The target", and is a row's error. */
  content(row: Row, conversation: Conversation): RowContent & { lack?: string };
  /** What the user should know about the replies so far. */
  notices: Set<string>;
}

type PromptText = string | { fault: RenderFault };

type Settings = Partial<Pick<JudgingSettings, "showPrompt" | "mode" | "agent">>;

export function generationFor(
  { target, options, steps }: Variant,
  template: Template | undefined,
  settings: Settings,
): Generation {
  const promptOf = (row: Row): PromptText => promptText(template, row);
  if (steps?.input) return { ...providerGeneration(steps.input, promptOf), steps, promptOf };
  if (!isModel(target)) return { ...programGeneration(template, settings), promptOf };
  const { showPrompt, mode, agent } = settings;
  const stepsJudged = mode && judgesSteps(MODES[mode]);
  const toolsOrFault = rowTools({
    target,
    template,
    options,
    judgesSteps: stepsJudged,
    matchArguments: agent?.matchArguments,
  });
  const notices = new Set<string>();

  function toolsOf(row: Row): RowTools | undefined {
    const found = toolsOrFault(row);
    return "fault" in found ? undefined : found;
  }

  function awaiting(row: Row, request?: ModelRequest): RowContent {
    const { tools, unused = row.mapping.unused } = toolsOf(row) ?? {};
    const content = awaitingOutput({ ...row, mapping: { ...row.mapping, unused } }, request);
    // Having called nothing is a result too.
    return tools ? { ...content, tools, steps: [] } : content;
  }

  return {
    asksModel: true,
    showsPrompt: showPrompt && template !== undefined,
    steps,
    promptOf,
    request(row) {
      const prompt = template ? renderRow(template, row) : inputAsRequest(row);
      if ("fault" in prompt) return prompt;
      const tools = toolsOrFault(row);
      return "fault" in tools
        ? tools
        : { ...prompt, messages: withUserTurn(prompt.messages, target.model), ...tools.request };
    },
    awaiting,
    toolsOf,
    content(row, conversation) {
      const { first, trace, rules } = conversation;
      const asked = awaiting(row, first);
      const content = {
        ...(showPrompt ? withPrompt(asked, first.messages.map(withCallsAsText)) : asked),
        model: target.model,
        output: undefined,
        ...trace,
      };
      const lack = whyUnanswered(conversation);
      if (lack === undefined) return content;
      if (!stepsJudged || !trace.endedBy) return { ...content, lack };
      // With no results at all, the author means to test the first calls alone.
      if (rules.results.length > 0) notices.add(`In some rows the target ${lack}`);
      return content;
    },
    notices,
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
    showsPrompt: showPrompt && template !== undefined,
    request(row) {
      const prompt = template && renderForProgram(template, row);
      if (prompt && "fault" in prompt) return prompt;
      return { messages: [programMessage(row, fieldsOf(row), prompt?.messages)] };
    },
    awaiting: (row, request) => ({
      ...(wanted.includes("contexts") && { contexts: ["…"] }),
      ...awaitingOutput(row, request),
    }),
    content(row, { first: request, trace: { output: reply = "" } }) {
      const made = readProgramReply(reply);
      if (splitThinking(made.output ?? "").thinking !== undefined) notices.add(THINKS);
      // Steps show what was retrieved, so where they are judged no contexts are lost.
      if (!wanted.includes("steps") && !judgesChats(MODES[mode])) {
        if (made.steps) notices.add(unjudged("steps", "agent"));
        else if (made.contexts && !wanted.includes("contexts"))
          notices.add(unjudged("contexts", "rag"));
      }
      const asked = awaitingOutput(row, request);
      const prompt = showPrompt && template ? renderForProgram(template, row) : undefined;
      const content = {
        ...(prompt && "messages" in prompt ? withPrompt(asked, prompt.messages) : asked),
        model: undefined,
        output: undefined,
        ...made,
      };
      const lack = lackIn(content, wanted, mode, reply);
      return lack === undefined ? content : { ...awaitingOutput(row), output: undefined, lack };
    },
    notices,
  };
}

function withPrompt(content: RowContent, prompt: ChatMessage[]): RowContent {
  return { ...content, input: prompt, ownInput: inputText(content) || undefined };
}

/** For a provider of a promptfoo config that is no model. Its whole reply is the output. */
function providerGeneration(
  input: NonNullable<ProviderSteps["input"]>,
  promptOf: (row: Row) => PromptText,
): Generation {
  return {
    request(row) {
      const prompt = promptOf(row);
      if (typeof prompt !== "string") return prompt;
      return { messages: [{ role: "user", content: input(prompt, row.content.test?.vars ?? {}) }] };
    },
    awaiting: awaitingOutput,
    content: (row, { trace: { output = "" } }) => ({ ...awaitingOutput(row), output }),
    notices: new Set(),
  };
}

function promptText(template: Template | undefined, row: Row): PromptText {
  const { test } = row.content;
  if (test && template?.ofTest) return template.ofTest.text(test);
  const made = template ? renderRow(template, row) : inputAsRequest(row);
  if ("fault" in made) return made;
  const [first, second] = made.messages;
  return first && !second ? first.content : JSON.stringify(made.messages, null, 2);
}

const THINKS =
  "Some of the target's outputs start with a model's thinking, which is judged as part of the answer. " +
  "Remove it in your program if your users never see it.";

function unjudged(field: string, mode: string): string {
  return `The target returns ${field}. To judge them, write mode: ${mode} in the suite.`;
}

/** The messages that a prompt makes of a row. */
export function renderRow(template: Template, row: Row): Rendered {
  const { test } = row.content;
  if (test && template.ofTest) return template.ofTest.messages(test);
  return promptFor(template, row, () =>
    row.content.input === undefined ? undefined : inputAsRequest(row),
  );
}

/** A program is given the row's fields as well, so it can do without an input. */
function renderForProgram(template: Template, row: Row): Rendered {
  const hasInput = row.content.input !== undefined;
  return hasInput ? renderRow(template, row) : template.render(variablesOf(row));
}

/** The row as the judge will see it, but for its output. What was said of old outputs goes. */
export function awaitingOutput(row: Row, request?: ModelRequest): RowContent {
  const { output_a, output_b, outputs, steps, stepsInInput, label, model_a, model_b, ...kept } =
    row.content;
  return { ...kept, input: inputWithImages(row, request, variablesAsText), output: "" };
}

/** It must not depend on the prompt, or an edit would change what the judge is asked. */
function variablesAsText({ fields, mapping }: Row): string | undefined {
  const lines = mapping.unused.map(
    (name) => `${name}: ${asText(fields[name] ?? follow(fields, name)?.value)}`,
  );
  return lines.length > 0 ? lines.join("\n") : undefined;
}

/** Without a prompt, a model is given the row's input as it stands. */
function inputAsRequest({ content: { input }, turns }: Row): ModelRequest | { fault: RenderFault } {
  if (input === undefined) {
    return {
      fault: { message: 'has no "input" to send to the target. Add one, or name a prompt.' },
    };
  }
  if (typeof input === "string") return { messages: [{ role: "user", content: input }] };
  return { messages: withEarlierCalls(asMessages(input), turns) };
}

export function asMessages(input: ChatMessage[]): Message[] {
  return input.map(({ role, ...said }) => ({
    role: ROLES.includes(role) ? (role as Message["role"]) : "user",
    ...said,
  }));
}

export type Made = Pick<RowContent, TargetField>;

const FIELDS: TargetField[] = ["output", "contexts", "steps"];

/** JSON with an `output` or `steps` is read as a dataset's row would be. All else is the output. */
export function readProgramReply(reply: string): Made {
  const json = objectIn(reply);
  if (!json || !("output" in json || Array.isArray(json.steps))) return { output: reply };
  const made: Made = {};
  for (const field of FIELDS) setContent(made, field, json[field]);
  takeCallsFromOutput(made, json.output);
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
