import type { VNode } from "preact";
import {
  contenderOf,
  describePlace,
  formatPercent,
  ordinal,
  type RowRecord,
  shortName,
} from "../../src/protocol/results";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import { Figure } from "../summary/figure";
import type { ModeView } from "./mode-view";
import { Games } from "./ranking-games";
import { Leaderboard } from "./ranking-leaderboard";
import { RankedOutput, Standings } from "./ranking-standings";

function MainFigure(): VNode {
  const { summary } = usePanel().run.overview;
  return (
    <Figure
      label={`Win rate of ${contenderOf(summary) ?? ""}`}
      meaning="The share of its games that the candidate wins, with a tie as half a win"
      value={summary.score}
      interval={summary.interval}
      format={formatPercent}
    />
  );
}

function Answers({ record: { content, outcome } }: { record: RowRecord }): VNode {
  const outputs = new Map(Object.entries(content.outputs ?? {}));
  const found = outcome.status === "scored" ? outcome.verdict.findings : undefined;
  const references = [content.reference ?? []]
    .flat()
    .map((text, index) => <TextSection key={index} title="Reference" text={text} />);
  if (found?.mode !== "ranking") {
    return (
      <div class="ranking">
        {references}
        {[...outputs].map(([name, text]) => (
          <TextSection key={name} title="Output" model={name} text={text} />
        ))}
      </div>
    );
  }
  return (
    <div class="ranking">
      <Standings findings={found} />
      {references}
      {found.standings.map((standing) => (
        <RankedOutput key={standing.name} standing={standing} text={outputs.get(standing.name)} />
      ))}
      <Games findings={found} />
    </div>
  );
}

export const rankingView: ModeView = {
  MainFigure,
  Distribution: () => null,
  Overview: Leaderboard,
  Answers,
  shows: ["reasons"],

  describePass: () => "Rows in which the candidate comes first, alone or not",

  badge({ score, pass, place }) {
    const look = pass ? ({ icon: "check", tone: "good" } as const) : undefined;
    const { icon, tone } = look ?? ({ icon: "close", tone: "bad" } as const);
    if (!place) return { icon, tone, text: formatPercent(score) };
    const name = shortName(place.candidate);
    if (place.failedCheck) return { icon, tone, text: "Lost", meaning: `${name} failed a check` };
    const meaning = `${name} is ${describePlace(place)}`;
    return { icon, tone, text: `${place.shared ? "=" : ""}${ordinal(place.rank)}`, meaning };
  },

  meanOf: () => ({ format: formatPercent, unit: "won" }),

  scoreOf: (_criterion, { score }) => (
    <span class="number">
      {formatPercent(score)} <span class="muted">won</span>
    </span>
  ),

  describeSamples: (scores) =>
    `The candidate won ${scores.map(formatPercent).join(", ")} of its games`,
};
