// Finds what a row must hold to fill a prompt, where there is no row to go by.

import { meaningOf } from "../datasets/shapes/reading/names";
import { UserError } from "../errors";
import type { JsonObject } from "../json";
import { readingOf, type Template } from "../prompts/template";
import { isSystemPrompt } from "../targets/system-prompt";
import { exampleOf, mapValues, type Shape, shapeOfValue, TEXT } from "./shapes";
import { shapesInTags } from "./tag-shapes";

/** Stands for a row's text. No prompt holds it. */
export const STAND_IN = "Qzx stand-in text";

export interface PromptVariables {
  shapes: Record<string, Shape>;
  /** The prompt leaves the user's turn to the row, so `input` is among the shapes. */
  inputFollows: boolean;
}

/** `texts` are those of the prompt and of the files that it includes. */
export function promptVariables(
  name: string,
  template: Template,
  texts: string[],
): PromptVariables {
  const names = namesIn(template);
  const inTags = shapesInTags(texts, names);
  const shapes = mapValues(inTags, (shape, variable) => {
    const sample = template.sample?.[variable] ?? null;
    return sample === null || shape.kind !== "text" ? shape : shapeOfValue(sample);
  });
  const row = mapValues(shapes, (shape) => exampleOf(shape, STAND_IN));
  requireNoMedia(name, template, row);
  const inputFollows = leavesTurn(template, row);
  return { shapes: inputFollows ? { ...shapes, input: TEXT } : shapes, inputFollows };
}

/** Single braces are placeholders only where they name a field, so each is tried as one. */
function namesIn(template: Template): string[] {
  const namesFor = (row: JsonObject): string[] =>
    readingOf(template, row).variables.map(({ name }) => name);
  const certain = namesFor({});
  const possible = readingOf(template, {}).unfilled.flatMap((text) => {
    const isMarked = /^(\{\{|\$\{input:)/.test(text);
    const name = /^\$?\{+\s*(?:\$|input:)?([^\s.[:{}]+)(?![^.[:{}]*\s\S)/.exec(text)?.[1];
    return name !== undefined && (isMarked || template.variables.length === 0) ? name : [];
  });
  const found = possible.flatMap((name) => {
    const names = namesFor({ input: "", [name]: "" });
    return names.includes(name) ? names : [];
  });
  return [...new Set([...certain, ...found])];
}

function leavesTurn(template: Template, row: JsonObject): boolean {
  if (Object.keys(row).some((name) => meaningOf(name)?.field === "input")) return false;
  if (Object.keys(row).length === 0 || isSystemPrompt(template, { ...row, input: "" })) return true;
  const rendered = template.render(row);
  if ("fault" in rendered) return false;
  const asked = rendered.messages.filter(({ role, content }) => role === "user" && content !== "");
  const endsInRequest = asked.length > 0 && asked.at(-1) === rendered.messages.at(-1);
  return !endsInRequest && !asked.some(({ content }) => content.includes(STAND_IN));
}

function requireNoMedia(name: string, template: Template, row: JsonObject): void {
  const rendered = template.render(row);
  const failsOnMedia =
    "fault" in rendered &&
    (rendered.fault.ofRow === true || /\bimage\b(?!")/.test(rendered.fault.message));
  if (!failsOnMedia && !template.media?.length) return;
  throw new UserError(
    `${name} takes an image or another file from each row, and the writer can only write text. Make a dataset that names your own files.`,
  );
}
