import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { biasFilter, type RowQuery } from "../../src/protocol/results";
import { Icon } from "../components/icon";
import { usePanel } from "../panel-context";

const SORTS: Record<RowQuery["sort"], string> = {
  worst: "Worst first",
  best: "Best first",
  line: "File order",
  spread: "Widest spread",
};

const FILTERS: Record<RowQuery["filter"], string> = {
  all: "All rows",
  failed: "Failed",
  errors: "Errors",
  warned: "Warned",
  flipped: "Flipped",
  flaky: "Flaky",
  split: "Jury split",
  changed: "Changed",
  checks: "Failed a check",
  position: "Position",
  verbosity: "Verbosity",
  "self-preference": "Self-preference",
  injection: "Injection",
  "bias-position": "Bias: position",
  "bias-verbosity": "Bias: length",
  "bias-self-preference": "Bias: own family",
  "bias-ceiling": "Bias: ceiling",
};

/** These are always on offer; the filter for one warning only when some row has it. */
const GENERAL_FILTERS = ["all", "failed", "errors", "warned", "flipped", "changed"];

/** A search reads the whole journal, so it waits for a pause in the typing. */
const TYPING_PAUSE_MS = 200;

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  titles: Record<Value, string>;
  offers?: (value: Value) => boolean;
  onChange: (value: Value) => void;
}

function Select<Value extends string>(props: SelectProps<Value>): VNode {
  const { label, value, titles, offers = () => true, onChange } = props;
  const options = (Object.keys(titles) as Value[]).filter((key) => key === value || offers(key));
  return (
    <span class="select">
      <select
        aria-label={label}
        title={label}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {options.map((option) => (
          <option key={option} value={option}>
            {titles[option]}
          </option>
        ))}
      </select>
      <Icon name="chevron-down" />
    </span>
  );
}

function SearchBox(props: { search: string; onSearch: (search: string) => void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);

  useEffect(() => {
    if (input.current && timer.current === undefined) input.current.value = props.search;
  }, [props.search]);

  function searchSoon(search: string): void {
    window.clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      timer.current = undefined;
      props.onSearch(search);
    }, TYPING_PAUSE_MS);
  }

  return (
    <span class="search">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search rows"
        placeholder="Search"
        spellcheck={false}
        onInput={(event) => searchSoon(event.currentTarget.value)}
      />
    </span>
  );
}

export function Toolbar(): VNode {
  const { run, state, changeState } = usePanel();
  const { warnings, checks, bias, flaky, jury } = run.overview.summary;
  const change = (part: Partial<RowQuery>): void =>
    changeState(({ query }) => ({ query: { ...query, ...part } }));
  return (
    <div class="toolbar" role="search">
      <SearchBox search={state.query.search} onSearch={(search) => change({ search })} />
      <Select
        label="Filter"
        value={state.query.filter}
        titles={FILTERS}
        offers={(name) =>
          GENERAL_FILTERS.includes(name) ||
          name in warnings ||
          bias.measures.some(({ code, shownRows }) => shownRows > 0 && biasFilter(code) === name) ||
          (name === "flaky" && flaky !== undefined) ||
          (name === "split" && jury !== undefined) ||
          (name === "checks" && checks !== undefined)
        }
        onChange={(filter) => change({ filter, check: undefined })}
      />
      <Select
        label="Sort"
        value={state.query.sort}
        titles={SORTS}
        onChange={(sort) => change({ sort })}
      />
    </div>
  );
}
