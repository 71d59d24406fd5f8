import { type ComponentChildren, h, type VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { TextBox } from "../components/text-box";
import { formatText, rawTree } from "./format";
import { type MarkedSpan, withMarks } from "./marks";
import type { TextNode } from "./tree";

function draw(node: TextNode): ComponentChildren {
  if (!("tag" in node)) return node.text;
  const { tag, value, claims = [] } = node;
  const children = node.children.map(draw);
  if (tag !== "mark") return h(tag, { class: node.class, value }, children);
  return (
    <>
      <mark class="unsupported" title="The contexts do not support this">
        {children}
      </mark>
      {claims.length > 0 && (
        <sup class="claim-number" role="img" aria-label={`Unsupported claim ${claims.join(", ")}`}>
          {claims.join(",")}
        </sup>
      )}
    </>
  );
}

interface RowTextProps {
  text: string;
  /** Who said it, or what it is. */
  label?: string;
  spans?: MarkedSpan[];
}

/** A row's text in a box, laid out for reading, with the raw text a click away. */
export function RowText({ text, label, spans }: RowTextProps): VNode {
  const [raw, setRaw] = useState(false);
  const { tree, differs } = useMemo(() => formatText(text), [text]);
  const drawn = useMemo(() => {
    const shown = raw && differs ? rawTree(text) : tree;
    return (spans ? withMarks(shown, spans) : shown).map(draw);
  }, [tree, raw, spans]);
  return (
    <TextBox>
      {differs && (
        <button
          type="button"
          class="toggle raw-toggle"
          title="Show the text exactly as it was written"
          aria-pressed={raw}
          onClick={() => setRaw(!raw)}
        >
          Raw
        </button>
      )}
      {label !== undefined && <span class="speaker">{label}</span>}
      <div dir="auto">{text.trim() === "" ? <em class="muted">Empty</em> : drawn}</div>
    </TextBox>
  );
}
