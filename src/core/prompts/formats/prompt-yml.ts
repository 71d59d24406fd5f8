import { isObject, tryParse } from "../../json";
import { type JsonOutput, modelNamed, readParameters } from "../model-settings";
import { Mistake, type PromptText } from "../prompt-text";
import { Settings } from "../settings";
import { substitution } from "../substitution";
import type { Template } from "../template";
import { readMessages } from "./messages";
import { readPromptTools } from "../tools";

/** A Markdown fence around the whole file, as when it is pasted from a chat. */
export const FENCED = /^(\s*```\w*[ \t]*\n)([^]*\n)```\s*$/;

/** The format of GitHub Models. Its test data is read as a dataset, in `datasets/shapes`. */
export function parse(file: PromptText): Template {
  const [, opening = "", yaml = file.text] = FENCED.exec(file.text) ?? [];
  const settings = new Settings(file, opening.length, opening.length + yaml.length);
  const messages = readMessages(settings, ["messages"]);
  const sample = settings.get("testData", 0);
  return {
    ...substitution(file, messages),
    model: modelNamed(settings.text("model")),
    params: readParameters(settings, ["modelParameters"], readOutput(settings)),
    tools: readPromptTools(settings, ["modelParameters"]),
    sample: isObject(sample) ? sample : undefined,
  };
}

function readOutput(settings: Settings): JsonOutput | undefined {
  const format = settings.text("responseFormat");
  if (format !== "json_schema") return format === "json_object" ? {} : undefined;
  const written = settings.get("jsonSchema");
  const output = typeof written === "string" ? tryParse(written) : written;
  if (isObject(output) && isObject(output.schema)) return output;
  const message =
    '"jsonSchema" must be JSON such as {"name": "reply", "schema": {"type": "object"}}.';
  throw new Mistake(settings.placeOf("jsonSchema"), message);
}
