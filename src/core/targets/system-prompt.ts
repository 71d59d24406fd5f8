import { meaningOf } from "../datasets/shapes/reading/names";
import { rootOf } from "../datasets/shapes/reading/values";
import type { JsonObject } from "../json";
import type { Message } from "../models/model";
import { readingOf, type Rendered, type Template } from "../prompts/template";

const NO_INPUT =
  'has no "input", and the prompt uses none of its fields. Add an input, ' +
  "or put a field in the prompt, as in {{name}}.";

/** Whether the prompt uses no field of this row, so that the row's input has to follow it. */
export function isSystemPrompt(template: Template, row: JsonObject): boolean {
  if (template.usesRows) return false;
  const { variables } = readingOf(template, row);
  const isUsed = variables.some(
    ({ name, need }) => need === "required" || (row[rootOf(row, name) ?? name] ?? null) !== null,
  );
  // A template can also reach the row without naming a field, as `{{json this}}` does.
  return !isUsed && JSON.stringify(template.render(row)) === JSON.stringify(template.render({}));
}

/** What the author should know of a system prompt, for a run's header and the preview. */
export function systemPromptNotice(name: string, template: Template, row: JsonObject): string {
  const [unfilled] = readingOf(template, row).unfilled;
  return (
    `${name} uses no field of the row, so it is the system prompt, ` +
    "and the row's input follows as the user's turn." +
    (unfilled ? ` Braces such as ${unfilled} are sent as they stand.` : "")
  );
}

/** The prompt as a row fills it, followed by the row's `input` if it uses no field of the row. */
export function promptFor(
  template: Template,
  row: JsonObject,
  inputOf: () => Rendered | undefined,
): Rendered {
  const rendered = template.render(row);
  if ("fault" in rendered || !isSystemPrompt(template, row)) return rendered;
  const input = inputOf();
  if (!input) return { fault: { message: NO_INPUT } };
  if ("fault" in input) return input;

  const own = rendered.messages.filter(({ content, images }) => content !== "" || images);
  const endsInQuestion = own.length > 1 && own.at(-1)?.role === "user";
  const { variables } = readingOf(template, row);
  // Its default would be asked in place of the row's question.
  const asked = variables.findLast(
    ({ name, need }) =>
      need === "defaulted" && (endsInQuestion || meaningOf(name)?.field === "input"),
  );
  if (asked) {
    const { name, line, column } = asked;
    const message = `has no "${name}", nor any other field that the prompt uses. Add it to the row, or write {{input}} for the row's input.`;
    return { fault: { message, line, column } };
  }
  const isBare = own.length === 1 && own[0]?.role === "user" && !own[0].images;
  const prompt = own.map((one): Message => (isBare ? { ...one, role: "system" } : one));
  // As everywhere in a prompt, a row does not speak as the system.
  const turns = input.messages.map((one): Message =>
    one.role === "system" ? { ...one, role: "user" } : one,
  );
  return { ...rendered, messages: [...prompt, ...turns] };
}

/** Anthropic and Gemini refuse a request that has only a system prompt, so there the user says it. */
export function withUserTurn(messages: Message[], model: string): Message[] {
  const isRefused =
    /^(anthropic|gemini):/.test(model) && messages.every(({ role }) => role === "system");
  return isRefused
    ? messages.map((one, at) => (at === messages.length - 1 ? { ...one, role: "user" } : one))
    : messages;
}
