import type { VNode } from "preact";
import {
  formatCount,
  formatScore,
  type RowRecord,
  type Winner,
  WINNER_TITLES,
} from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import type { Badge } from "../components/badge";
import { TextPair } from "../detail/text-pair";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import type { ModeView } from "./mode-view";

const WINNERS: Winner[] = ["a", "tie", "b"];

const SCORES: Record<Winner, number> = { a: 0, tie: 0.5, b: 1 };

const LOOKS: Record<Winner, Pick<Badge, "icon" | "tone">> = {
  a: { icon: "close", tone: "bad" },
  tie: { icon: "dash", tone: "muted" },
  b: { icon: "check", tone: "good" },
};

function Distribution(): VNode | null {
  const { wins } = usePanel().run.overview.summary;
  if (!wins) return null;
  return (
    <div class="wins" role="group" aria-label="Winners">
      <div class="wins-bar" aria-hidden="true">
        {WINNERS.filter((winner) => wins[winner] > 0).map((winner) => (
          <span key={winner} class={`wins-${winner}`} style={{ flexGrow: wins[winner] }} />
        ))}
      </div>
      <div class="wins-legend">
        {WINNERS.map((winner) => (
          <span key={winner}>
            <span class={`swatch wins-${winner}`} />
            {WINNER_TITLES[winner]} <strong>{formatCount(wins[winner])}</strong>
          </span>
        ))}
      </div>
      {wins.tie > 0 && <p class="muted">A tie counts half in B's win rate.</p>}
    </div>
  );
}

function Answers({ record: { content } }: { record: RowRecord }): VNode {
  return (
    <TextPair
      base={{ title: "Answer A", model: content.model_a, text: content.output_a }}
      candidate={{ title: "Answer B", model: content.model_b, text: content.output_b }}
    />
  );
}

/** A word diff paints A red and B green, which would sway the label. */
function BlindAnswers({ content }: RowToLabel): VNode {
  return (
    <div class="text-pair">
      <TextSection title="Answer A" text={content.output_a} />
      <TextSection title="Answer B" text={content.output_b} />
    </div>
  );
}

export const pairwiseView: ModeView<"winner"> = {
  verdictKind: "winner",

  Distribution,
  Answers,
  labelling: { question: "Which answer is better?", Answers: BlindAnswers },

  describePass: () => "Rows in which B wins or ties",

  badge: ({ winner = "tie" }) => ({ ...LOOKS[winner], text: WINNER_TITLES[winner] }),

  describeUnit: () => "for B",

  scoreOf: ({ scale }, { a, b }) =>
    a !== undefined &&
    b !== undefined && (
      <span class="number">
        <span class={a > b ? "ahead" : "muted"}>A {formatScore(a, scale)}</span>
        <span class="muted"> · </span>
        <span class={b > a ? "ahead" : "muted"}>B {formatScore(b, scale)}</span>
        <span class="muted"> / {scale.max}</span>
      </span>
    ),

  describeSamples(scores) {
    const votes = WINNERS.map((winner) => {
      const count = scores.filter((score) => score === SCORES[winner]).length;
      return `${WINNER_TITLES[winner]} ${count}`;
    });
    return `Votes: ${votes.join(", ")}`;
  },
};
