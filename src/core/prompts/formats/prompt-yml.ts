import { isObject, tryParse } from "../../json";
import { type JsonOutput, modelNamed, readParameters } from "../model-settings";
import { Mistake, type PromptText } from "../prompt-text";
import { roleNamed } from "../roles";
import { Settings } from "../settings";
import { substitution, type WrittenMessage } from "../substitution";
import type { Template } from "../template";
import { writtenContent } from "../written-parts";
import { readPromptTools } from "../tools";

/** A Markdown fence around the whole file, as when it is pasted from a chat. */
const FENCED = /^(\s*```\w*[ \t]*\n)([^]*\n)```\s*$/;

/** The format of GitHub Models. Its test data is read as a dataset, in `datasets/shapes`. */
export function parse(file: PromptText): Template {
  const [, opening = "", yaml = file.text] = FENCED.exec(file.text) ?? [];
  const settings = new Settings(file, opening.length, opening.length + yaml.length);
  const messages = settings.get("messages");
  if (!Array.isArray(messages) || messages.length === 0) {
    const message = 'This prompt needs "messages": a list in which each has a role and a content.';
    throw new Mistake(settings.placeOf("messages"), message);
  }
  const sample = settings.get("testData", 0);
  return {
    ...substitution(
      file,
      messages.map((_message, index) => readMessage(settings, index)),
    ),
    model: modelNamed(settings.text("model")),
    params: readParameters(settings, ["modelParameters"], readOutput(settings)),
    tools: readPromptTools(settings, ["modelParameters"]),
    sample: isObject(sample) ? sample : undefined,
  };
}

function readMessage(settings: Settings, index: number): WrittenMessage {
  const role = roleNamed(settings.get("messages", index, "role"));
  if (!role) {
    const message = "This message needs a role: system, user or assistant.";
    throw new Mistake(settings.placeOf("messages", index, "role"), message);
  }
  const path = ["messages", index, "content"];
  const content = writtenContent(settings, path);
  if (content === undefined) {
    const message = 'This message needs text as its content. Quote it, as in content: "{{input}}".';
    throw new Mistake(settings.placeOf(...path), message);
  }
  return { role, content, offset: settings.offsetOf(...path) };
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
