import type { VNode } from "preact";
import { describeMapping } from "../../src/protocol/results";
import { usePanel } from "../panel-context";

/** How the dataset's fields were understood, if that is not plain from their names. */
export function MappingLine(): VNode | null {
  const { header } = usePanel().run.overview;
  // Not every stored run has a mapping.
  const text = "mapping" in header ? describeMapping(header.mapping, header) : undefined;
  if (text === undefined) return null;
  return (
    <p class="mapping" title={text}>
      {text}
    </p>
  );
}
