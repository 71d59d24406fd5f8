import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ListedRow } from "../../src/protocol/messages";
import {
  describeLabel,
  labelChoices,
  type ShownLabel,
  titleOfLabel,
} from "../../src/protocol/trust";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { usePanel } from "../panel-context";
import { focusRows } from "../results/focus-rows";
import { Key, keyOf, NOTE_FIELD } from "./label-keys";

export function LabelMark({ label }: { label: ShownLabel }): VNode {
  const differs = label.agrees === false;
  return (
    <span class="mark" title={describeLabel(label)}>
      <Icon name="person" tone={differs ? "warning" : undefined} />
      {label.stale ? "stale label" : titleOfLabel(label.value)}
      {label.agrees !== null && (differs ? ", judge differs" : ", judge agrees")}
    </span>
  );
}

function Note({ rowId, label }: { rowId: string; label: ShownLabel }): VNode {
  const { act } = usePanel();
  const field = useRef<HTMLInputElement>(null);
  const saved = label.note ?? "";
  useEffect(() => {
    if (field.current) field.current.value = saved;
  }, [saved]);

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === "Escape" && field.current) field.current.value = saved;
    if (key === "Escape" || key === "Enter") focusRows();
  }

  function save(): void {
    const note = field.current?.value ?? saved;
    if (note !== saved) void act({ method: "noteLabel", rowId, note });
  }

  return (
    <input
      ref={field}
      id={NOTE_FIELD}
      class="note"
      aria-label="Note"
      placeholder="Add a note (N)"
      onKeyDown={onKeyDown}
      onBlur={save}
    />
  );
}

export function RowLabel({ row }: { row: ListedRow }): VNode | null {
  const { run, settings, mode, act } = usePanel();
  // Labels check a judge, and a classifier has none.
  if (settings.classify) return null;
  if (run.overview.state === "running" || run.labels.status === "no-file") return null;
  const rowId = row.id;
  const label = row.label?.stale ? undefined : row.label;
  return (
    <div class="row-label" role="group" aria-label="Your label">
      <span class="muted">{label?.source === "dataset" ? "Dataset's label" : "Your label"}</span>
      {typeof label?.value === "number" && <strong>{label.value}</strong>}
      {labelChoices(mode).map((value) => (
        <button
          key={value}
          type="button"
          class="toggle"
          aria-pressed={value === label?.value}
          aria-keyshortcuts={keyOf(value)}
          onClick={() => void act({ method: "label", rowId, value })}
        >
          {titleOfLabel(value)} <Key>{keyOf(value)}</Key>
        </button>
      ))}
      <span role="status">
        {row.label?.stale && `Was ${titleOfLabel(row.label.value)}. `}
        {row.label?.agrees === false && <Icon name="warning" tone="warning" />}
        {row.label && describeLabel(row.label)}
      </span>
      {label && label.source !== "dataset" && (
        <Button
          title="Remove the label. U undoes the last change."
          onClick={() => act({ method: "removeLabel", rowId })}
        >
          Remove
        </Button>
      )}
      {label && <Note rowId={rowId} label={label} />}
    </div>
  );
}
