import type { ReadImage } from "../images/hold-image";
import { withImages } from "./images";
import { formatOfPrompt, type PromptFormat } from "./prompt-format";
import { Mistake, PromptText } from "./prompt-text";
import type { ParsedTemplate, ReadReference, Template } from "./template";

interface Format {
  parse(file: PromptText, name: string): Promise<Template> | Template;
}

const FORMATS: Record<PromptFormat, () => Promise<Format>> = {
  text: () => import("./formats/text"),
  prompty: () => import("./formats/prompty"),
  dotprompt: () => import("./formats/dotprompt"),
  "prompt-yml": () => import("./formats/prompt-yml"),
  config: () => import("./formats/config"),
  messages: () => import("./formats/messages"),
};

/** Nothing in the file runs until a row is rendered. */
export async function parseTemplate(
  name: string,
  text: string,
  read: ReadReference = () => Promise.resolve(undefined),
  readImage?: ReadImage,
): Promise<ParsedTemplate> {
  const file = new PromptText(text, read);
  const format = await FORMATS[formatOfPrompt(name, file.text)]();
  try {
    const template = withImages(await format.parse(file, name), file, readImage);
    return { template, problems: file.warnings };
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    const { place, message } = error;
    return { problems: [{ ...place, severity: "error", message }, ...file.warnings] };
  }
}
