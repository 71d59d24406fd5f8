import type { VNode } from "preact";
import type { Preview, PreviewRow } from "../../src/protocol/preview";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { send } from "./host";

/** Says which row fills the prompt, and steps to another. */
export function RowBar({ preview }: { preview: Preview }): VNode {
  const { datasets, chosen, row } = preview;
  return (
    <header class="row-bar">
      {row && <Stepper row={row} />}
      {datasets.length === 1 ? (
        <span class="ellipsis muted">{datasets[0]}</span>
      ) : (
        <span class="select">
          <select
            aria-label="Dataset"
            value={chosen}
            onChange={(event) =>
              send({ type: "showDataset", index: event.currentTarget.selectedIndex })
            }
          >
            {datasets.map((name, index) => (
              <option key={index} value={index}>
                {name}
              </option>
            ))}
          </select>
          <Icon name="chevron-down" />
        </span>
      )}
      {row && (
        <Button title="Show the row in its file" onClick={() => send({ type: "revealRow" })}>
          line {row.line}
        </Button>
      )}
    </header>
  );
}

function Stepper({ row: { number, count } }: { row: PreviewRow }): VNode {
  function jump(field: HTMLInputElement): void {
    const wanted = Math.round(field.valueAsNumber);
    if (Number.isSafeInteger(wanted)) send({ type: "showRow", number: wanted });
    else field.value = String(number);
  }
  return (
    <span class="stepper">
      <Step by={-1} icon="chevron-left" label="Previous row" isAtEnd={number === 1} />
      <label>
        Row{" "}
        <input
          type="number"
          min={1}
          max={count}
          value={number}
          onChange={(event) => jump(event.currentTarget)}
        />{" "}
        of {count.toLocaleString("en")}
      </label>
      <Step by={1} icon="chevron-right" label="Next row" isAtEnd={number === count} />
    </span>
  );
}

function Step(props: { by: number; icon: string; label: string; isAtEnd: boolean }): VNode {
  return (
    <button
      type="button"
      aria-label={props.label}
      title={`${props.label} (${props.by < 0 ? "←" : "→"})`}
      aria-disabled={props.isAtEnd}
      onClick={() => send({ type: "step", by: props.by })}
    >
      <Icon name={props.icon} />
    </button>
  );
}
