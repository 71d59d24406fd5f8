import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { ask } from "../host";
import { usePanel } from "../panel-context";
import { useRerender } from "../use-rerender";
import { PageCache } from "./page-cache";

/** The rows that match the query. After a change of query, the old ones stay until the new come. */
export function useRows(): { rows: PageCache; isCurrent: boolean } {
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
