import { isObject, type JsonObject } from "../../json";
import { plainName } from "../../text";
import { modelNamed, readLooseSettings, readParameters } from "../model-settings";
import { plainOrJinja } from "../plain-or-jinja";
import { Mistake, noSuchReference, type PromptText } from "../prompt-text";
import { faultless, isMissing } from "../rendering";
import { Settings } from "../settings";
import { fill, type Filling, slotsOf, variablesAt, type WrittenMessage } from "../substitution";
import type { Template } from "../template";
import { hasKernelMessages, kernelMessages } from "./kernel-messages";
import { compileEach } from "./messages";

const CURE =
  'Write the prompt as "messages", a list in which each has a role and a content, or in a .md file.';
const UNREAD =
  /^(system|user|developer)(prompt|message|template)?$|^(instructions|messages|prompt|examples|prefix|suffix)$/;

/** Each format's placeholders and escapes, and then whatever else it would not take for text. */
const SYNTAX: Record<string, { pattern: RegExp; cure: string } | undefined> = {
  "f-string": {
    pattern: /\{\{|\}\}|\{([\p{L}_][\p{L}\p{N}_]*)\}|\{[^{}\n]*\}?|\}/gu,
    cure: "Write a placeholder as {name}, with no format, and double the braces that are text.",
  },
  "semantic-kernel": {
    pattern: /\{\{\s*\$(\w+)\s*\}\}|\{\{[^]*?\}\}/g,
    cure: "Semantic Kernel's functions are not run. Put the value in a field of the row, and write {{$name}}.",
  },
};

/** YAML or JSON that holds a `template`, as Semantic Kernel and LangChain write it. */
export async function parse(file: PromptText): Promise<Template> {
  const settings = new Settings(file);
  const written = await readTemplate(settings);
  const declared = [settings.get("input_variables")].flat().filter(isObject);
  const isKernel = declared.length > 0 || "execution_settings" in settings.values;
  const isLangChain = "_type" in settings.values || "input_variables" in settings.values;
  let format = settings.text("template_format");
  if (isKernel) format ??= "semantic-kernel";
  if (isLangChain) format ??= "f-string";

  const hasTags =
    isKernel || format === "semantic-kernel" || (!isLangChain && hasKernelMessages(written));
  const messages = hasTags ? kernelMessages(file, written) : [written];
  const defaults = { ...settings.map("partial_variables") };
  for (const { name, default: value, is_required } of declared) {
    const fallback = value ?? (is_required === false ? "" : undefined);
    if (typeof name === "string" && fallback !== undefined) defaults[name] = fallback;
  }
  return {
    ...withDefaults(await compile(settings, messages, format), defaults),
    ...("execution_settings" in settings.values
      ? readService(settings)
      : readLooseSettings(settings)),
  };
}

async function readTemplate(settings: Settings): Promise<WrittenMessage> {
  const type = settings.text("_type") ?? "prompt";
  if (type !== "prompt") {
    throw new Mistake(settings.placeOf("_type"), `"${type}" prompts are not read. ${CURE}`);
  }
  const path = settings.text("template_path");
  const key = path === undefined ? "template" : "template_path";
  const place = settings.placeOf(key);
  const content = path === undefined ? settings.text(key) : await settings.file.read(path, place);
  if (path !== undefined && content === undefined) throw new Mistake(place, noSuchReference(path));
  if (!content?.trim()) {
    const message = `This file is a prompt's configuration, and has no "template" with its text. ${CURE} To send the file as it stands, end its name in .txt.`;
    throw new Mistake(place, message);
  }
  const unread = Object.keys(settings.values).find(
    (name) => UNREAD.test(plainName(name)) && settings.get(name),
  );
  if (unread) {
    const message = `"${unread}" cannot be sent beside "template". ${CURE}`;
    throw new Mistake(settings.placeOf(unread), message);
  }
  return { role: "user", content, offset: settings.offsetOf(key) };
}

async function compile(
  settings: Settings,
  messages: WrittenMessage[],
  format: string | undefined,
): Promise<Filling> {
  const { file } = settings;
  if (format === undefined) return plainOrJinja(file, messages, () => compileEach(file, messages));
  if (format === "jinja2") return compileEach(file, messages);
  const syntax = Object.hasOwn(SYNTAX, format) ? SYNTAX[format] : undefined;
  if (!syntax) {
    const message = `"${format}" templates are not read here. Use semantic-kernel, f-string or jinja2, or move Handlebars to a .prompt file and Mustache to a .prompty file.`;
    throw new Mistake(settings.placeOf("template_format"), message);
  }
  const slots = slotsOf(file, messages, syntax.pattern);
  const other = slots.find(({ path, text }) => path === "" && text !== "{{" && text !== "}}");
  if (other) throw new Mistake(other.place, `${other.text} cannot be filled. ${syntax.cure}`);
  return { variables: variablesAt(slots), render: faultless((row) => fill(messages, slots, row)) };
}

function withDefaults(filling: Filling, defaults: JsonObject): Filling {
  if (Object.keys(defaults).length === 0) return filling;
  return {
    ...filling,
    variables: filling.variables.map((one) =>
      Object.hasOwn(defaults, one.name) ? { ...one, need: "defaulted" } : one,
    ),
    render(row) {
      const given = Object.entries(row).filter(([, value]) => !isMissing(value));
      return filling.render({ ...row, ...defaults, ...Object.fromEntries(given) });
    },
  };
}

/** Semantic Kernel has settings for each service, of which the author's code picks one. */
function readService(settings: Settings): Pick<Template, "model" | "params"> {
  const services = Object.keys(settings.map("execution_settings"));
  const [name = "default"] = services.includes("default") ? [] : services;
  if (services.length > 1 && name !== "default") {
    const message = 'These settings are for several services. Name the one to test "default".';
    throw new Mistake(settings.placeOf("execution_settings"), message);
  }
  const path = ["execution_settings", name];
  const { model_id, service_id, ...parameters } = settings.map(...path);
  const calling = Object.keys(parameters).find((key) => /^(function|tool)/.test(key));
  if (calling) {
    const message = `The kernel's functions are not in this file. Remove "${calling}", and define them under tools in the suite.`;
    throw new Mistake(settings.placeOf(...path, calling), message);
  }
  const model = modelNamed(settings.text(...path, "model_id"));
  return { model, params: readParameters(settings, path, undefined, parameters) };
}
