import type { VNode } from "preact";
import {
  describeChange,
  describeDoubt,
  describeStop,
  formatMove,
  type ShownComparison,
  unitOf,
  VERDICT_MARKS,
} from "../../src/protocol/comparison";
import { Notice } from "../components/notice";
import { MODE_VIEWS } from "../modes/mode-views";
import { usePanel } from "../panel-context";

const TONES = { better: "good", worse: "bad", same: "muted", inconclusive: "muted" };

export function Verdict({ comparison, pairing }: ShownComparison): VNode {
  const running = usePanel().run.overview.state === "running";
  const { verdict, before, after, settings, warnings } = comparison;
  const mode = MODE_VIEWS[settings.mode];
  // A verdict that is read again and again as rows arrive would often be chance.
  if (running) return <Notice kind="info">The verdict comes when the run ends.</Notice>;

  const means =
    before !== null &&
    after !== null &&
    formatMove({ before, after }, unitOf(mode, settings.scale));
  // The means of an early stop are those of the rows before it, and more may have been paired since.
  const stop = describeStop(comparison);
  const facts =
    means && stop ? [`${means} (${stop})`, `in all, ${pairing}`] : [means, pairing, stop];
  const doubt = describeDoubt(comparison);
  return (
    <div class="section" role="group" aria-label="Verdict">
      <h2 class="comparison-verdict">
        <span class={`tone-${TONES[verdict]}`} aria-hidden="true">
          {VERDICT_MARKS[verdict]}
        </span>{" "}
        {describeChange(comparison, mode)}
      </h2>
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
      {doubt !== undefined && <Notice kind="info">{doubt}</Notice>}
      {warnings.map(({ message }) => (
        <Notice key={message} kind="warning">
          {message}
        </Notice>
      ))}
    </div>
  );
}
