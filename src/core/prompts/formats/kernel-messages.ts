import { fencedBlocks } from "../../fenced-blocks";
import { isWithin } from "../code-spans";
import { Mistake, type PromptText } from "../prompt-text";
import { roleNamed } from "../roles";
import type { WrittenMessage } from "../substitution";

const KERNEL_MESSAGE = /<message\s+role=["'](\w+)["']\s*>([^]*?)<\/message>/g;
const OPENING = /(?<!`)<message\s+role=/g;
const TAGS_AND_LOGIC = /<message\s[^]*?<\/message>|\{%[^]*?%\}/g;

/** Other prompts use such tags to quote a conversation, so it takes `{{$name}}`, or no other text. */
export function hasKernelMessages({ content }: WrittenMessage): boolean {
  const blocks = fencedBlocks(content);
  if ([...content.matchAll(OPENING)].every(({ index }) => isWithin(blocks, index))) return false;
  return /\{\{\s*\$/.test(content) || content.replace(TAGS_AND_LOGIC, "").trim() === "";
}

/** The template is divided before it is filled, so that no row can open a role. */
export function kernelMessages(file: PromptText, written: WrittenMessage): WrittenMessage[] {
  if (!/<message\b/.test(written.content)) return [written];
  const refusal = new Mistake(
    file.placeOf(written.offset),
    'Only <message role="…"> tags with plain text inside, and nothing between them, are read. Write the prompt in a .md file, with lines such as "system:" in place of the tags.',
  );
  if (written.content.replace(KERNEL_MESSAGE, "").trim() !== "") throw refusal;
  let offset = written.offset;
  return Array.from(written.content.matchAll(KERNEL_MESSAGE), ([, name, content = ""]) => {
    const role = roleNamed(name);
    if (!role || /<[\w!]|&#?\w+;/.test(content)) throw refusal;
    offset = Math.max(offset, file.text.indexOf("<message", offset) + 1);
    return { role, content: content.trim(), offset };
  });
}
