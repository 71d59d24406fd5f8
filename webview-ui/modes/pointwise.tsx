import type { VNode } from "preact";
import { formatScore, plural, type RowRecord } from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import { cssPercent, Meter } from "../components/meter";
import { OutputAndReferences } from "../detail/output-and-references";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import type { ModeView } from "./mode-view";

function Distribution(): VNode {
  const { run, settings } = usePanel();
  const { scale, passMark } = settings;
  const counts = run.overview.summary.distribution;
  const tallest = Math.max(...counts, 1);
  const edge = (band: number): string => formatScore(band / counts.length, scale);
  return (
    <div class="histogram" role="group" aria-label="Distribution of scores">
      <div class="histogram-bands">
        {counts.map((count, band) => {
          const label = `${edge(band)} to ${edge(band + 1)}: ${plural(count, "row")}`;
          return (
            <span key={band} class="histogram-band" role="img" aria-label={label} title={label}>
              {count > 0 && <span style={{ height: cssPercent(count / tallest) }} />}
            </span>
          );
        })}
        <span class="histogram-mark" style={{ left: cssPercent(passMark) }} />
      </div>
      <div class="histogram-axis">
        <span>{scale.min}</span>
        <span class={passMark < 1 ? "histogram-pass" : ""} style={{ "--at": cssPercent(passMark) }}>
          pass {formatScore(passMark, scale)}
        </span>
        {passMark < 1 && <span>{scale.max}</span>}
      </div>
    </div>
  );
}

function Answers({ record: { content } }: { record: RowRecord }): VNode {
  return <OutputAndReferences content={content} />;
}

function BlindAnswer({ content }: RowToLabel): VNode {
  return <TextSection title="Output" text={content.output} />;
}

export const pointwiseView: ModeView<"score"> = {
  verdictKind: "score",

  Distribution,
  Answers,
  labelling: { question: "Is this answer good enough?", Answers: BlindAnswer },

  describePass: ({ passMark, scale }) => `Rows that score ${formatScore(passMark, scale)} or more`,

  badge: ({ score, pass }, { scale }) => ({
    text: formatScore(score, scale),
    ...(pass
      ? { icon: "check", tone: "good", meaning: "Pass" }
      : { icon: "close", tone: "bad", meaning: "Fail" }),
  }),

  describeUnit: (unit) => (unit === "share" ? "met" : `/ ${unit.max}`),

  scoreOf: ({ scale }, { score }) => (
    <>
      <Meter share={score} />
      <span class="number">
        {formatScore(score, scale)} <span class="muted">/ {scale.max}</span>
      </span>
    </>
  ),

  describeSamples(scores, spread, { scale }) {
    const shown = scores.map((score) => formatScore(score, scale)).join(", ");
    return `Scores ${shown} · spread ±${(spread * (scale.max - scale.min)).toFixed(2)}`;
  },
};
