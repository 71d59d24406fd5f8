import type { VNode } from "preact";
import {
  type Criterion,
  formatRowScore,
  formatScore,
  isRequired,
  passCounts,
  plural,
  type RowRecord,
} from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import { type Badge, RowBadge } from "../components/badge";
import { cssPercent, Meter } from "../components/meter";
import { OutputAndReferences } from "../detail/output-and-references";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import type { ModeView } from "./mode-view";

function PassCounts(): VNode {
  const { summary } = usePanel().run.overview;
  return (
    <ul class="bars" aria-label="Rows that pass and fail">
      {passCounts(summary).map(([title, rows]) => (
        <li key={title}>
          <span>{title}</span>
          <Meter share={rows / summary.scored} />
          <span class="number">{plural(rows, "row")}</span>
        </li>
      ))}
    </ul>
  );
}

function Distribution(): VNode {
  const { run, settings } = usePanel();
  const { scale, passMark } = settings;
  if (scale.binary) return <PassCounts />;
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

function badgeOn(scale: Criterion["scale"], score: number, pass: boolean): Badge {
  const meaning = pass ? "Pass" : "Fail";
  return {
    text: formatRowScore(score, scale),
    ...(pass ? { icon: "check", tone: "good" } : { icon: "close", tone: "bad" }),
    ...(!scale.binary && { meaning }),
  };
}

export const pointwiseView: ModeView<"score"> = {
  verdictKind: "score",

  Distribution,
  Answers,
  labelling: { question: "Is this answer good enough?", Answers: BlindAnswer },

  describePass({ passMark, scale, criteria }) {
    const required = criteria.filter(isRequired).map(({ name }) => name);
    const parts = [
      required.length > 0 && `pass ${required.join(", ")}`,
      (required.length === 0 || required.length < criteria.length) &&
        `score ${formatScore(passMark, scale)} or more`,
    ];
    return `Rows that ${parts.filter(Boolean).join(" and ")}`;
  },

  badge: ({ score, pass }, { scale }) => badgeOn(scale, score, pass),

  describeUnit: (unit) => (unit === "share" ? "met" : `/ ${unit.max}`),

  scoreOf: ({ scale }, { score }) =>
    scale.binary ? (
      <RowBadge {...badgeOn(scale, score, score === 1)} />
    ) : (
      <>
        <Meter share={score} />
        <span class="number">
          {formatScore(score, scale)} <span class="muted">/ {scale.max}</span>
        </span>
      </>
    ),

  describeSamples(scores, spread, { scale }) {
    const shown = scores.map((score) => formatRowScore(score, scale)).join(", ");
    if (scale.binary) return shown;
    return `Scores ${shown} · spread ±${(spread * (scale.max - scale.min)).toFixed(2)}`;
  },
};
