import type { VNode } from "preact";
import {
  contenderOf,
  formatPercent,
  ordinal,
  type RowRecord,
  shortName,
} from "../../src/protocol/results";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import { Figure } from "../summary/figure";
import type { Badge, Grade, ModeView } from "./mode-view";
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

function badge({ score, pass, place }: Grade): Badge {
  const look: Omit<Badge, "text"> = pass
    ? { icon: "check", tone: "good", meaning: "Pass" }
    : { icon: "close", tone: "bad", meaning: "Fail" };
  if (!place) return { ...look, text: formatPercent(score) };
  const rank = `${place.shared ? "=" : ""}${ordinal(place.rank)}`;
  return {
    ...look,
    text: place.failedCheck ? "Lost" : rank,
    meaning: `${shortName(place.candidate)} ${pass ? "passes" : "fails"}`,
  };
}

export const rankingView: ModeView = {
  MainFigure,
  Distribution: () => null,
  Overview: Leaderboard,
  Answers,
  shows: ["reasons"],

  describePass: () => "Rows in which the candidate comes first, alone or not",

  badge,

  meanOf: () => ({ format: formatPercent, unit: "won" }),

  scoreOf: (_criterion, { score }) => (
    <span class="number">
      {formatPercent(score)} <span class="muted">won</span>
    </span>
  ),

  describeSamples: (scores) =>
    `The candidate won ${scores.map(formatPercent).join(", ")} of its games`,
};
