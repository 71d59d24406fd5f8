import { excerpt } from "../../text";

const SHOWN = 3;

/** A trace that loops has the same fault hundreds of times. */
export function firstFew(sentences: string[]): string {
  const more = sentences.length - SHOWN;
  return sentences.slice(0, SHOWN).join(" ") + (more > 0 ? ` And ${more} more.` : "");
}

export function quoteTool(name = ""): string {
  return `"${excerpt(name, 80)}"`;
}
