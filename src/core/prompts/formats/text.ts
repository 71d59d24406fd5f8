import { compileJinja, plainOrJinja } from "../plain-or-jinja";
import { isJinjaName } from "../prompt-format";
import { Mistake, type PromptText, START } from "../prompt-text";
import { ROLE_LINE, roleNamed } from "../roles";
import { TAG, type WrittenMessage } from "../substitution";
import type { Template } from "../template";

const ROLE_LINES = new RegExp(`^${ROLE_LINE}$`, "gim");
/** A rule in Markdown is also `---`, so front matter must start with a key. */
const FRONT_MATTER = /^---[ \t]*\n[\w-]+:[^]*?\n---[ \t]*(\n|$)/;
/** An opening of Jinja's, but not that of an example of JSON. */
const OPENING = /\{[%#]|\{\{(?!\s*"[^"\n]*"\s*:)/;

/** Plain text or Markdown: one message from the user, unless lines such as `system:` divide it. */
export function parse(file: PromptText, name: string): Promise<Template> {
  const start = FRONT_MATTER.exec(file.text)?.[0].length ?? 0;
  const body = file.text.slice(start);
  const openings = Array.from(body.matchAll(ROLE_LINES));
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
  return isJinja ? compile() : plainOrJinja(file, messages, compile);
}
