import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { FILTERS, formatCount, type ListedRow, plural } from "../../src/protocol/report";
import { Row } from "./row";

/** The rows that are drawn at first, and that each "Show more" adds. */
const PAGE = 10;
const MORE = 100;

interface Query {
  search: string;
  /** An empty one lets every row pass. */
  filter: string;
  tag: string;
  suite: string;
  order: string;
}

const searchTexts = new WeakMap<ListedRow, string>();

function searchText(row: ListedRow): string {
  const known = searchTexts.get(row);
  if (known !== undefined) return known;
  const answers = row.answers.flatMap(({ text, reason, details }) => [
    text,
    reason,
    ...details.map((detail) => detail.text),
  ]);
  const text = [row.input, row.reason ?? "", ...row.tags, ...answers].join("\n").toLowerCase();
  searchTexts.set(row, text);
  return text;
}

function rowsFor(rows: ListedRow[], { search, filter, tag, suite, order }: Query): ListedRow[] {
  const wanted = search.trim().toLowerCase();
  const found = rows.filter(
    (row) =>
      (!filter || row.filters.some((name) => name === filter)) &&
      (!tag || row.tags.includes(tag)) &&
      (!suite || row.suite === suite) &&
      (!wanted || searchText(row).includes(wanted)),
  );
  return order ? found.sort((one, other) => one.line - other.line) : found;
}

/** Each name, with how many rows have it. */
function optionsOf(names: string[], order?: readonly string[]): [string, string][] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return (order ?? [...counts.keys()].sort()).flatMap((name): [string, string][] => {
    const count = counts.get(name);
    return name && count ? [[name, `${name} (${formatCount(count)})`]] : [];
  });
}

export function RowList({ rows }: { rows: ListedRow[] }): VNode {
  const [query, setQuery] = useState<Query>({
    search: "",
    filter: "",
    tag: "",
    suite: "",
    order: "",
  });
  const [most, setMost] = useState(PAGE);
  const found = useMemo(() => rowsFor(rows, query), [rows, query]);
  const keys = useMemo(() => new Map(rows.map((row, index) => [row, index])), [rows]);
  const options = useMemo(
    () => ({
      filter: optionsOf(
        rows.flatMap(({ filters }) => filters),
        FILTERS,
      ),
      tag: optionsOf(rows.flatMap(({ tags }) => tags)),
      suite: optionsOf(rows.flatMap(({ suite }) => suite ?? [])),
      order: [["line", "File order"]],
    }),
    [rows],
  );

  function change(key: keyof Query, value: string): void {
    setQuery((old) => ({ ...old, [key]: value }));
    setMost(PAGE);
  }

  const select = (key: keyof typeof options, label: string, unset: string): VNode | false =>
    options[key].length > 0 && (
      <select aria-label={label} onChange={(event) => change(key, event.currentTarget.value)}>
        <option value="">{unset}</option>
        {options[key].map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    );

  const { filter, tag, suite, search } = query;
  const chosen = [filter, tag, suite, search.trim() && `“${search.trim()}”`].filter(Boolean);
  const count = `${formatCount(found.length)} of ${plural(rows.length, "row")}`;
  const left = found.length - most;
  return (
    <>
      <h2>Rows</h2>
      <div class="toolbar" role="search">
        <input
          type="search"
          aria-label="Search rows"
          placeholder="Search inputs, answers and reasons"
          onInput={(event) => change("search", event.currentTarget.value)}
        />
        {select("filter", "Filter", "All rows")}
        {select("tag", "Tag", "All tags")}
        {select("suite", "Suite", "All suites")}
        {select("order", "Sort", "Most important first")}
      </div>
      <p class="note" role="status">
        {chosen.length > 0 ? [count, ...chosen].join(" · ") : plural(rows.length, "row")}
      </p>
      {found.length === 0 && <p>No row matches. Clear the search or a filter.</p>}
      {found.slice(0, most).map((row) => (
        <Row key={keys.get(row)} row={row} />
      ))}
      {left > 0 && (
        <p class="note more">
          And {formatCount(left)} more.{" "}
          <button type="button" onClick={() => setMost(most + MORE)}>
            Show {formatCount(Math.min(left, MORE))} more
          </button>
        </p>
      )}
    </>
  );
}
