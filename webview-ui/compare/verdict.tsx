import type { VNode } from "preact";
import type { ShownComparison } from "../../src/protocol/comparison";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";

const TONES = { better: "good", worse: "bad", same: "muted", inconclusive: "muted" };

export function Verdict({ model }: ShownComparison): VNode {
  const running = usePanel().run.overview.state === "running";
  const { verdict, mark, headline, score, stop, pairing, doubt, warnings } = model;
  // A verdict that is read again and again as rows arrive would often be chance.
  if (running) return <Notice kind="info">The verdict comes when the run ends.</Notice>;

  const means = score?.move;
  // The means of an early stop are those of the rows before it, and more may have been paired since.

  const facts =
    means && stop ? [`${means} (${stop})`, `in all, ${pairing}`] : [means, pairing, stop];

  return (
    <div class="section" role="group" aria-label="Verdict">
      <h2 class="comparison-verdict">
        <span class={`tone-${TONES[verdict]}`} aria-hidden="true">
          {mark}
        </span>{" "}
        {headline}
      </h2>
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
      {doubt !== undefined && <Notice kind="info">{doubt}</Notice>}
      {warnings.map((message) => (
        <Notice key={message} kind="warning">
          {message}
        </Notice>
      ))}
    </div>
  );
}
