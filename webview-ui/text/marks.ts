import type { Branch, Leaf, TextNode } from "./tree";

/** How a stretch of the source is marked. */
export type Mark = Pick<Branch, "claims"> & { tag: "del" | "ins" | "mark" };

/** The whole source is cut into these, in order. */
export interface MarkedSpan {
  text: string;
  mark?: Mark;
}

/** The tree with the marks in it. One that crosses lines or styles is drawn in several parts. */
export function withMarks(tree: TextNode[], spans: MarkedSpan[]): TextNode[] {
  let offset = 0;
  const ranges = spans.flatMap(({ text, mark }) => {
    const start = offset;
    offset += text.length;
    return mark ? { mark, start, end: offset } : [];
  });
  const lastParts = new Map<Mark, Branch>();
  // Leaves come in the source's order, so no range needs a second look once it is passed.
  let next = 0;

  function cut({ text, at }: Leaf): TextNode[] {
    if (at === undefined) return [{ text }];
    const parts: TextNode[] = [];
    let from = 0;
    for (let range; (range = ranges[next]) && range.start < at + text.length; next++) {
      const [start, end] = [Math.max(range.start - at, 0), range.end - at];
      if (start < Math.min(end, text.length)) {
        const part = { tag: range.mark.tag, children: [{ text: text.slice(start, end) }] };
        parts.push({ text: text.slice(from, start) }, part);
        lastParts.set(range.mark, part);
        from = end;
      }
      if (end > text.length) break;
    }
    return [...parts, { text: text.slice(from) }];
  }

  function visit(node: TextNode): TextNode[] {
    return "tag" in node ? [{ ...node, children: node.children.flatMap(visit) }] : cut(node);
  }

  const marked = tree.flatMap(visit);
  for (const [{ claims }, part] of lastParts) part.claims = claims;
  return marked;
}
