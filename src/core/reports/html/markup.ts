/** Text that is already markup. Only `html` makes it, so any other value is escaped. */
export interface Markup {
  readonly markup: string;
}

type Part = Markup | string | number | false | undefined | Part[];

export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  const lean = (text: string): string => text.replace(/\n\s*/g, "\n");
  return { markup: strings.map((text, index) => lean(text) + markupOf(parts[index])).join("") };
}

function markupOf(part: Part): string {
  if (part === false || part === undefined) return "";
  if (Array.isArray(part)) return part.map(markupOf).join("");
  if (typeof part === "object") return part.markup;
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
