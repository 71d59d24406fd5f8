import { compileBody } from "../engines/compile-body";
import { HandlebarsEngine } from "../engines/handlebars";
import { type JsonOutput, modelNamed, readParameters, warnOfTools } from "../model-settings";
import type { PromptText } from "../prompt-text";
import { type Settings, splitFrontMatter } from "../settings";
import type { Template } from "../template";
import { optionalPaths, toJsonSchema } from "./picoschema";

export async function parse(file: PromptText): Promise<Template> {
  const { settings, body } = splitFrontMatter(file);
  const defaults = settings.map("input", "default");
  const inputs = {
    defaults,
    optional: new Set(optionalPaths(toJsonSchema(settings.get("input", "schema")))),
    threads: new Set(["history"]),
  };
  warnOfTools(settings);
  const engine = new HandlebarsEngine("dotprompt");
  return {
    ...(await compileBody(file, body, { engine, inputs, firstRole: "user" })),
    model: modelNamed(settings.text("model")),
    params: readParameters(settings, ["config"], readOutput(settings)),
    sample: Object.keys(defaults).length > 0 ? defaults : undefined,
  };
}

function readOutput(settings: Settings): JsonOutput | undefined {
  const { format, schema: written } = settings.map("output");
  if (format !== "json" && (format !== undefined || written === undefined)) return undefined;
  const schema = toJsonSchema(written);
  if (schema.type !== undefined) return { schema };
  if (written !== undefined) {
    const message = "This schema is not in the file, so any JSON is asked for. Write it out here.";
    settings.warn(["output", "schema"], message);
  }
  return {};
}
