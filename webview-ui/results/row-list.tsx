import type { RefObject, VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { describeClassFilter, formatCount, messageOf, plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Placeholder } from "../components/placeholder";
import { ask } from "../host";
import { usePanel } from "../panel-context";
import { useRerender } from "../use-rerender";
import { ALL_ROWS } from "../view-state";
import { PageCache } from "./page-cache";
import { optionId, RowItem } from "./row-item";
import { type Selection, useSelection } from "./use-selection";
import { ROW_HEIGHT, useVirtualizer } from "./use-virtualizer";

function ListStatus({ rows }: { rows: PageCache }): VNode | null {
  const { run, state, changeState } = usePanel();
  const { query } = state;
  const narrowed =
    query.filter !== "all" ||
    query.search !== "" ||
    query.tag !== undefined ||
    query.classes !== undefined ||
    query.cell !== undefined;
  const showAll = (
    <Button onClick={() => changeState({ query: { ...query, ...ALL_ROWS } })}>Show all rows</Button>
  );

  if (rows.failure !== undefined) {
    return (
      <Placeholder icon="error">
        <p>The rows could not be read: {messageOf(rows.failure)}</p>
        <Button onClick={() => rows.expire()}>Try again</Button>
      </Placeholder>
    );
  }
  if (rows.total === undefined) return <Placeholder icon="loading">Loading the rows…</Placeholder>;
  if (narrowed) {
    return (
      <p class="list-count" role="status">
        <span>
          {formatCount(rows.total)} of {plural(run.overview.summary.rows, "row")}
          {query.tag !== undefined && `, tagged ${query.tag}`}
          {query.check !== undefined && `, failing ${query.check}`}
          {query.classes && `, ${describeClassFilter(query.classes)}`}
          {query.cell && ` · ${query.cell.title}`}
          {query.filter === "changed" && ", changed against the run in Compare"}
        </span>
        {showAll}
      </p>
    );
  }
  if (rows.total > 0) return null;
  if (run.overview.state === "running") {
    return <Placeholder icon="loading">Waiting for the first verdict…</Placeholder>;
  }
  return <Placeholder icon="list-flat">No row was judged. Press Run to start.</Placeholder>;
}

export interface ListState extends Selection {
  rows: PageCache;
  /** False while the rows are still those of the query before. */
  isCurrent: boolean;
  total: number;
  scroller: RefObject<HTMLDivElement | null>;
  /** The positions that are rendered, and the selected one among them. */
  rendered: number[];
  selected: number | undefined;
}

export function useRowList(): ListState {
  const { rowId } = usePanel().state;
  const { rows, isCurrent } = useRows();
  const total = rows.failure === undefined ? (rows.total ?? 0) : 0;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer(scroller, total);
  const rendered = virtualizer.getVirtualIndexes();

  const first = rendered[0] ?? 0;
  const last = rendered.at(-1) ?? 0;
  useEffect(() => rows.want(first, last), [rows, first, last]);

  const selection = useSelection({
    rows,
    isCurrent,
    rendered,
    scrollTo: (position) => virtualizer.scrollToIndex(position),
    rowsInSight: () => Math.max(1, Math.floor((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT)),
  });
  const selected = rendered.find((index) => rowId !== undefined && rows.at(index)?.id === rowId);
  return { ...selection, rows, isCurrent, total, scroller, rendered, selected };
}

export function RowList({ list }: { list: ListState }): VNode {
  const { rows, isCurrent, total, scroller, rendered, selected, onKeyDown } = list;
  return (
    <>
      <ListStatus rows={rows} />
      <div
        ref={scroller}
        class={total > 0 ? "list" : "list empty"}
        role="listbox"
        aria-label="Rows"
        aria-busy={!isCurrent}
        aria-activedescendant={selected === undefined ? undefined : optionId(selected)}
        tabIndex={total > 0 ? 0 : -1}
        onKeyDown={onKeyDown}
      >
        <div role="presentation" style={{ height: `${total * ROW_HEIGHT}px` }}>
          {rendered.map((index) => {
            const row = rows.at(index);
            return row && <RowItem key={index} row={row} position={index} total={total} />;
          })}
        </div>
      </div>
    </>
  );
}

/** The rows that match the query. After a change of query, the old ones stay until the new come. */
function useRows(): { rows: PageCache; isCurrent: boolean } {
  const { run, state } = usePanel();
  const { query, baseId } = state;
  const rerender = useRerender();
  const latest = useMemo(
    () =>
      new PageCache(
        (offset, limit) => ask({ method: "rows", query, baseId, offset, limit }),
        rerender,
      ),
    [query, baseId, rerender],
  );
  useLayoutEffect(() => latest.expire(), [latest, run]);

  const shown = useRef(latest);
  if (latest.total !== undefined || latest.failure !== undefined) shown.current = latest;
  return { rows: shown.current, isCurrent: shown.current === latest };
}
