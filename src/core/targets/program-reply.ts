import type { RowContent } from "../datasets/row";
import { setContent } from "../datasets/shapes/reading/content";
import { isObject, parseExact } from "../json";
import type { TargetField } from "../judging/mode";
import type { ModeName } from "../modes/modes";
import { excerpt } from "../text";

const FIELDS: TargetField[] = ["output", "contexts", "steps"];

export type Made = Pick<RowContent, TargetField>;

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
export function lackIn(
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
