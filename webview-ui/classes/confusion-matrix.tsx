import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type ClassificationModel,
  describeClassFilter,
  formatCount,
  NO_KNOWN_CLASS,
  plural,
} from "../../src/protocol/results";
import { useClassFilter } from "./use-class-filter";

const STEPS: Partial<Record<string, [down: number, across: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** With more columns, their names stand upright. */
const MOST_LEVEL_NAMES = 4;

/** The matrix is one stop for Tab, and the arrow keys move among the cells that have rows. */
export function ConfusionMatrix({ names, cells }: ClassificationModel): VNode {
  const toggle = useClassFilter();
  const [focused, setFocused] = useState<string>();
  const columns = cells.some(({ actual }) => actual === null) ? [...names, null] : names;
  const placed = cells
    .map((cell) => ({ ...cell, i: names.indexOf(cell.expected), j: columns.indexOf(cell.actual) }))
    .map((cell) => ({ ...cell, id: `cell-${cell.i}-${cell.j}` }))
    .sort((one, other) => one.i - other.i || one.j - other.j);
  const byId = new Map(placed.map((cell) => [cell.id, cell]));
  const current = byId.get(focused ?? "") ?? placed[0];

  function onKeyDown(event: KeyboardEvent): void {
    const [down = 0, across = 0] = STEPS[event.key] ?? [];
    if (!current || down + across === 0) return;
    event.preventDefault();
    // Left and right go in reading order, so they reach every cell.
    const [next] =
      down === 0
        ? [placed[placed.indexOf(current) + across]]
        : placed
            .filter(({ i }) => Math.sign(i - current.i) === down)
            .sort(
              (one, other) =>
                down * (one.i - other.i) ||
                Math.abs(one.j - current.j) - Math.abs(other.j - current.j),
            );
    if (next) document.getElementById(next.id)?.focus();
  }

  function cellAt(i: number, j: number): VNode | undefined {
    const cell = byId.get(`cell-${i}-${j}`);
    if (!cell) return undefined;
    const label = `${plural(cell.rows, "row")}: ${describeClassFilter(cell)}`;
    return (
      <button
        {...toggle(cell)}
        id={cell.id}
        class={i === j ? undefined : "missed"}
        tabIndex={cell === current ? 0 : -1}
        aria-label={label}
        title={label}
        onFocus={() => setFocused(cell.id)}
      >
        {formatCount(cell.rows)}
      </button>
    );
  }

  return (
    <div class="class-matrix" onKeyDown={onKeyDown}>
      <table
        aria-label="Confusion matrix"
        class={columns.length > MOST_LEVEL_NAMES ? "upright" : undefined}
      >
        <thead>
          <tr>
            <td>Expected ↓ Got →</td>
            {columns.map((name, j) => (
              <th key={j} scope="col" title={name ?? NO_KNOWN_CLASS}>
                <span>{name ?? <em>{NO_KNOWN_CLASS}</em>}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((name, i) => (
            <tr key={name}>
              <th scope="row" title={name}>
                <span>{name}</span>
              </th>
              {columns.map((_, j) => (
                <td key={j} class={i === j ? "right" : undefined}>
                  {cellAt(i, j)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
