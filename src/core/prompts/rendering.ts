import { isLosslessNumber } from "lossless-json";
import { messageOf } from "../errors";
import { asText, isObject, type JsonObject } from "../json";
import type { Message } from "../models/model";
import { Runaway } from "./engines/limits";
import { Mistake, type Place } from "./prompt-text";
import type { RenderFault, Template } from "./template";

export function isMissing(value: unknown): boolean {
  return value === undefined || value === null || typeof value === "function";
}

export function missing(path: string, place: Place): Mistake {
  return new Mistake(place, `has no "${path}". Add it to the row, or correct the prompt.`);
}

/** A fault as a sentence. `row` is its subject, such as "This row", unless the prompt is to blame. */
export function describeFault({ message, ofPrompt }: RenderFault, row: string): string {
  return ofPrompt ? message : `${row} ${message}`;
}

/** Turns whatever a template throws into a fault. */
export function faultless(render: (variables: JsonObject) => Message[]): Template["render"] {
  return (variables) => {
    try {
      return { messages: render(variables) };
    } catch (error) {
      if (error instanceof Runaway)
        return { fault: { message: error.message, ofPrompt: true, ...error.place } };
      if (error instanceof Mistake) {
        const { line, column } = error.place;
        return { fault: { message: error.message, line, column } };
      }
      const reason = messageOf(error).trim().split("\n").at(-1)?.trim() ?? "";
      return {
        fault: { message: `cannot fill the prompt (${reason}). Check the values it uses.` },
      };
    }
  };
}

/** A copy that Handlebars can compare, whose lists and maps read as JSON. */
export function forTemplate(value: unknown): unknown {
  if (isLosslessNumber(value)) {
    const number = Number(value.value);
    return number === 0 || String(number) === value.value ? number : value;
  }
  if (!Array.isArray(value) && !isObject(value)) return value;
  const copy = Array.isArray(value)
    ? value.map(forTemplate)
    : Object.fromEntries(Object.entries(value).map(([key, child]) => [key, forTemplate(child)]));
  return Object.defineProperty(copy, Symbol.toPrimitive, { value: () => asText(copy) });
}
