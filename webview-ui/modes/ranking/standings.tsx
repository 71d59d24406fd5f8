import type { VNode } from "preact";
import {
  formatScore,
  formatTally,
  ordinal,
  type RankingFindings,
  type Standing,
} from "../../../src/protocol/results";
import { Icon } from "../../components/icon";
import { Section } from "../../components/section";
import { Reasons } from "../../detail/reasons";
import { TextSection } from "../../detail/text-section";
import { usePanel } from "../../panel-context";
import { pointwiseView } from "../pointwise";

export function NameCell({ name, candidate }: { name: string; candidate: boolean }): VNode {
  return (
    <th scope="row" class="ranks-name">
      <span>
        <span class="ellipsis" title={name} dir="auto">
          {name}
        </span>
        {candidate && <span class="candidate">candidate</span>}
      </span>
    </th>
  );
}

export function Standings({ findings }: { findings: RankingFindings }): VNode {
  const { scale } = usePanel().settings;
  const { standings, candidate } = findings;
  const anyGraded = standings.some(({ graded }) => graded);
  return (
    <Section title="Standings">
      <table class="ranks">
        <thead>
          <tr>
            <th scope="col">Rank</th>
            <th scope="col" class="ranks-name">
              Output
            </th>
            {anyGraded && <th scope="col">Score</th>}
            <th scope="col">Won–tied–lost</th>
          </tr>
        </thead>
        <tbody>
          {standings.map((standing) => (
            <tr key={standing.name}>
              <td>{standing.rank}</td>
              <NameCell name={standing.name} candidate={standing.name === candidate} />
              {anyGraded && (
                <td>{standing.graded ? formatScore(standing.graded.score, scale) : "–"}</td>
              )}
              <td>
                {standing.failedChecks && <Icon name="error" tone="bad" label="Failed a check" />}{" "}
                {formatTally(standing)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}

export function RankedOutput(props: {
  standing: Standing;
  text: string | undefined;
  withReasons: boolean;
}): VNode {
  const { name, rank, graded, failedChecks } = props.standing;
  const failed = failedChecks && <span class="muted ellipsis">failed a check</span>;
  return (
    <div class="ranked-output">
      <TextSection title={ordinal(rank)} model={name} text={props.text} aside={failed} />
      {graded && props.withReasons && (
        <Reasons assessment={graded} scoreOf={pointwiseView.scoreOf} />
      )}
    </div>
  );
}
