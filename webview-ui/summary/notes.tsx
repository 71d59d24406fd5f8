import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Icon } from "../components/icon";

/** So many lines leave a laptop's panel room for its rows. */
const FEW_NOTES = 3;
/** A longer sentence would take a third line in a narrow panel. */
const LONG_TITLE = 80;

/** A warning or a remark on a run. */
export interface Note {
  kind: "warning" | "info";
  /** One short sentence. */
  title: string;
  /** The figures and the advice, which a click unfolds. */
  detail?: ComponentChildren;
  action?: ComponentChildren;
  /** It says how to read the headline, and so stands before the warnings. */
  leads?: boolean;
}

/** The first sentence of a text is its title. */
export function fromText(kind: Note["kind"], text: string): Note {
  const end = text.search(/(?<=\.) (?=[^a-z])/);
  if (end < 0) return { kind, title: text };
  return { kind, title: text.slice(0, end), detail: text.slice(end + 1) };
}

function rankOf({ leads, kind }: Note): number {
  if (leads) return 0;
  return kind === "warning" ? 1 : 2;
}

export function Notes({ notes }: { notes: Note[] }): VNode {
  const [unfolded, setUnfolded] = useState(false);
  const ranked = notes.toSorted((one, other) => rankOf(one) - rankOf(other));
  const others = ranked.slice(FEW_NOTES);
  const warnings = others.filter(({ kind }) => kind === "warning").length;
  const remarks = others.length - warnings;
  const more = [
    warnings > 0 && plural(warnings, "more warning"),
    remarks > 0 && plural(remarks, "more note"),
  ];
  return (
    <>
      {ranked.slice(0, unfolded ? undefined : FEW_NOTES).map((note) => (
        <NoteLine key={note.title} {...note} />
      ))}
      {others.length > 0 && (
        <p class="more-notes">
          <Button onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? "Fewer notes" : more.filter(Boolean).join(" and ")}
          </Button>
        </p>
      )}
    </>
  );
}

function NoteLine({ kind, title, detail, action }: Note): VNode {
  const [open, setOpen] = useState(false);
  const folds = Boolean(detail) || title.length > LONG_TITLE;
  return (
    <div class="run-note" role="note">
      <Icon name={kind} tone={kind} />
      {folds ? (
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span class={open ? undefined : "ellipsis"}>{title}</span>
          <Icon name={open ? "chevron-down" : "chevron-right"} tone="muted" />
        </button>
      ) : (
        <p>{title}</p>
      )}
      {action}
      {open && detail && <p class="run-note-detail">{detail}</p>}
    </div>
  );
}
