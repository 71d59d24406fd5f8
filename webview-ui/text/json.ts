import type { TextNode } from "./tree";

const TOKEN = /"(?:[^"\\]+|\\.)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

/** Deeper levels are not indented further, as the page would grow with the square of the depth. */
const DEEPEST = 12;

function isObjectOrList(text: string): boolean {
  if (!/^\s*[{[]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** An object or a list, indented. Only the spaces change, so digits and repeated keys stay. */
export function jsonTree(source: string): TextNode[] | undefined {
  if (!isObjectOrList(source)) return undefined;
  const tokens = Array.from(source.matchAll(TOKEN), ({ 0: text, index }) => ({ text, at: index }));
  const children: TextNode[] = [];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1]?.text;
    const hasOpened = previous === "{" || previous === "[";
    const closes = token.text === "}" || token.text === "]";
    depth += Number(hasOpened) - Number(closes);
    if (hasOpened !== closes || previous === ",") {
      children.push({ text: `\n${"  ".repeat(Math.min(depth, DEEPEST))}` });
    }
    if (previous === ":") children.push({ text: " " });
    const isKey = tokens[index + 1]?.text === ":";
    children.push(isKey ? { tag: "span", class: "json-key", children: [token] } : token);
  }
  return [{ tag: "div", class: "code", children }];
}
