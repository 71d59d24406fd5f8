import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ShownVariants } from "../../src/protocol/variants";
import { Icon } from "../components/icon";
import { Notice } from "../components/notice";
import { Placeholder } from "../components/placeholder";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { Grid } from "./grid";
import { Plot } from "./plot";
import { Table } from "./table";

export function VariantsView(): VNode {
  const { variantsPage = 0 } = usePanel().state;
  const { result, failure } = useAnswer({ method: "variants", page: variantsPage });
  // The last page stays until the next has come, so that its buttons keep the focus.
  const last = useRef<ShownVariants | null | undefined>(undefined);
  if (result !== undefined) last.current = result;
  const shown = last.current;

  if (failure !== undefined) return <Placeholder icon="error">{failure}</Placeholder>;
  if (shown === undefined) return <Placeholder icon="loading">Comparing the variants…</Placeholder>;
  if (shown === null) {
    return (
      <Placeholder icon="split-horizontal">
        No other variant has been judged. Press Run to judge them all.
      </Placeholder>
    );
  }
  const { model, stale } = shown;
  const hasWinner = model.winner !== null;
  return (
    <section class="variants" aria-label="Variants">
      <div role="group" aria-label="Winner">
        <h2 class="variants-verdict">
          <Icon name={hasWinner ? "star-full" : "question"} tone={hasWinner ? "good" : "muted"} />
          <span>{model.headline}</span>
        </h2>
        <p class="muted variants-note">{model.advice}</p>
      </div>
      {stale.length > 0 && (
        <Notice kind="warning">Stale: {stale.join(", ")} changed since. Press Run.</Notice>
      )}
      <div class="variants-figures">
        <Table {...model} />
        {model.plot && <Plot plot={model.plot} model={model} />}
      </div>
      <Grid {...shown} />
    </section>
  );
}
