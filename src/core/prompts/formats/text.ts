import { isObject } from "../../json";
import { plainName } from "../../text";
import { isWithin } from "../code-spans";
import { readLooseSettings } from "../model-settings";
import { compileJinja, plainOrJinja } from "../plain-or-jinja";
import { isJinjaName } from "../prompt-format";
import { Mistake, type PromptText, START } from "../prompt-text";
import { Settings } from "../settings";
import { ROLE_LINE, roleFreeParts, roleNamed } from "../roles";
import { TAG, type WrittenMessage } from "../substitution";
import type { Template } from "../template";

const ROLE_LINES = new RegExp(`^${ROLE_LINE}$`, "gim");
/** A rule in Markdown is also `---`, so front matter must start with a key. */
const FRONT_MATTER = /^---[ \t]*\n[\w-]+:[^]*?\n---[ \t]*(\n|$)/;
const SHAPES_REQUEST =
  /^(tool|function|model|temperature|max_?\w*tokens|top_?[pk]|stop|seed|response|config|param|system|instructions|messages|output|agent)\w*:/im;
/** An opening of Jinja's, but not that of an example of JSON. */
const OPENING = /\{[%#]|\{\{(?!\s*"[^"\n]*"\s*:)/;

/** Plain text or Markdown: one message from the user, unless lines such as `system:` divide it. */
export async function parse(file: PromptText, name: string): Promise<Template> {
  const start = FRONT_MATTER.exec(file.text)?.[0].length ?? 0;
  const body = file.text.slice(start);
  const free = roleFreeParts(body);
  const openings = [...body.matchAll(ROLE_LINES)].filter(({ index }) => !isWithin(free, index));
  const messages = [undefined, ...openings].flatMap((opening, index): WrittenMessage[] => {
    const from = opening ? opening.index + opening[0].length : 0;
    const written = body.slice(from, openings[index]?.index);
    const content = written.replace(/^\s*\n/, "").trimEnd();
    const role = roleNamed(opening?.[1]) ?? "user";
    return content === "" ? [] : [{ role, content, offset: start + from }];
  });
  if (messages.length === 0) throw new Mistake(START, "This prompt is empty. Write its text here.");
  const compile = (): Promise<Template> => compileJinja(file, { text: body, offset: start });
  const isJinja = isJinjaName(name) && OPENING.test(body.replace(TAG, ""));
  const filling = await (isJinja ? compile() : plainOrJinja(file, messages, compile));
  return start === 0 ? filling : { ...filling, ...readFrontMatter(file, start, name) };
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
  return readLooseSettings(settings);
}
