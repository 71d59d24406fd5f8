import { isObject } from "../../json";
import { plainName, quoteAll } from "../../text";
import { isWithin, settingOf } from "../code-spans";
import { isLooseSetting, readLooseSettings } from "../model-settings";
import { compileJinja, plainOrJinja } from "../plain-or-jinja";
import { isJinjaName } from "../prompt-format";
import { Mistake, type PromptText, START } from "../prompt-text";
import { Settings } from "../settings";
import { ROLE_LINE, roleFreeParts, roleNamed } from "../roles";
import { slotsOf, TAG, type WrittenMessage } from "../substitution";
import type { Template } from "../template";
import { hasKernelMessages, kernelMessages } from "./kernel-messages";
import { compileEach } from "./messages";

const ROLE_LINES = new RegExp(`^${ROLE_LINE}$`, "gim");
/** A rule in Markdown is also `---`, so front matter must start with a key. */
export const FRONT_MATTER = /^---[ \t]*\n[\w-]+:[^]*?\n---[ \t]*(\n|$)/;
const SHAPES_REQUEST =
  /^(tool|function|model|temperature|max_?\w*tokens|top_?[pk]|stop|seed|response|config|param|system|instructions|messages|output|agent)\w*:/im;
/** Keys, as plain names, that describe the file, or that are dealt with by name below. */
const NOTES =
  /^(name|id|slug|title|description|summary|version|authors?|owners?|date|created\w*|(last)?(updated|modified)\w*|tags|labels|keywords|categor(y|ies)|licen[cs]e|status|notes?|meta(data)?|inputs?|variables|arguments|argumenthint|applyto|globs|alwaysapply|agent|mode|allowedtools)$/;
/** One whose address is a placeholder, or the name of an image. */
const MARKDOWN_IMAGE =
  /!\[[^\]\n]*\]\([^)\n]*(?:\{|\.(?:png|jpe?g|gif|webp)\b|data:image)[^)\n]*\)/gi;
/** An opening of Jinja's, but not that of an example of JSON. */
const OPENING = /\{[%#]|\{\{(?!\s*"[^"\n]*"\s*:)/;

/** Plain text or Markdown: one message from the user, unless lines such as `system:` divide it. */
export async function parse(file: PromptText, name: string): Promise<Template> {
  const start = FRONT_MATTER.exec(file.text)?.[0].length ?? 0;
  const body = file.text.slice(start);
  const free = roleFreeParts(body);
  const openings = [...body.matchAll(ROLE_LINES)].filter(({ index }) => !isWithin(free, index));
  const written = [undefined, ...openings].flatMap((opening, index): WrittenMessage[] => {
    const from = opening ? opening.index + opening[0].length : 0;
    const text = body.slice(from, openings[index]?.index);
    const content = text.replace(/^\s*\n/, "").trimEnd();
    const role = roleNamed(opening?.[1]) ?? "user";
    return content === "" ? [] : [{ role, content, offset: start + from }];
  });
  if (written.length === 0) throw new Mistake(START, "This prompt is empty. Write its text here.");
  const [tagged] = openings.length === 0 ? written.filter(hasKernelMessages) : [];
  const messages = tagged ? kernelMessages(file, tagged) : written;
  const compile = (): Promise<Template> =>
    tagged ? compileEach(file, messages) : compileJinja(file, { text: body, offset: start });
  const image = slotsOf(file, messages, MARKDOWN_IMAGE).find((one) => settingOf(one) === "prose");
  if (image) {
    const message =
      "This Markdown image is sent as text. To send the image, write the prompt as a list of messages with an image_url part, or as a .prompt file with {{media}}.";
    file.warn(image.place, message);
  }
  const isJinja = isJinjaName(name) && OPENING.test(body.replace(TAG, ""));
  const lead = body.slice(0, openings[0]?.index ?? 0).replace(/\{[%#][^]*?[%#]\}/g, "");
  const filling = {
    ...(await (isJinja ? compile() : plainOrJinja(file, messages, compile))),
    ...(lead.trim() !== "" && { unheaded: body.trim() }),
  };
  return start === 0 ? filling : { ...filling, ...readFrontMatter(file, start, name) };
}

/** A block such as `Role: guide` may have been meant for the model. It need not be valid YAML. */
function warnOfUnusedKeys(file: PromptText, end: number): void {
  const keys = [...file.text.slice(0, end).matchAll(/^\p{L}[\p{L}\p{N}_ -]*(?=:(?:\s|$))/gmu)];
  const unused = keys.filter(([key]) => !NOTES.test(plainName(key)) && !isLooseSetting(key));
  if (!unused[0]) return;
  const names = quoteAll(unused.map(([key]) => key));
  const message = `Front matter is not sent, so the model does not see ${names}. Move what it should read below the closing ---.`;
  file.warn(file.placeOf(unused[0].index), message);
}

function readFrontMatter(file: PromptText, end: number, name: string): Partial<Template> {
  let settings: Settings;
  try {
    settings = new Settings(
      file,
      file.text.indexOf("\n") + 1,
      file.text.lastIndexOf("\n---", end - 4),
    );
  } catch (error) {
    // A slip in a title or a description changes nothing that is sent.
    if (SHAPES_REQUEST.test(file.text.slice(0, end))) throw error;
    warnOfUnusedKeys(file, end);
    return {};
  }
  for (const [key, value] of Object.entries(settings.values)) {
    const refuse = (cure: string): Mistake =>
      new Mistake(settings.placeOf(key), `"${key}" is not read in this front matter. ${cure}`);
    const plain = plainName(key);
    if (/^(system(prompt|message)?|instructions|messages)$/.test(plain) && value) {
      throw refuse('Move its text below, after a line such as "system:".');
    }
    if (/^(outputs?|(output|json)?schema)$/.test(plain) && [value].flat().some(isObject)) {
      throw refuse("Write it as response_format, in OpenAI's form, or remove it.");
    }
    const isAgent = /^(agent|mode)$/.test(key) && /\.prompt\.md$/i.test(name) && value !== "ask";
    if (isAgent && typeof value === "string" && !/^(agent|edit|plan)$/i.test(value)) {
      throw refuse(
        `Copy the instructions of "${value}" below a line "system:", and remove this key.`,
      );
    }
    if (isAgent || plain === "allowedtools") {
      const message = `"${key}" is not applied, so the model gets none of the editor's own instructions and tools. Define any that it needs under tools.`;
      settings.warn([key], message);
    }
  }
  warnOfUnusedKeys(file, end);
  return readLooseSettings(settings);
}
