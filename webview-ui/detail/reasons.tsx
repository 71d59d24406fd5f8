import type { VNode } from "preact";
import {
  type Assessment,
  type Criterion,
  isRequired,
  type JudgingSettings,
} from "../../src/protocol/results";
import { Icon } from "../components/icon";
import type { ModeView } from "../modes/mode-view";
import { usePanel } from "../panel-context";

type Reasoned = Pick<Assessment, "criteria" | "feedback">;

/** The run's criteria, then any that only this row has. */
function criteriaOf(assessment: Reasoned, { criteria, scale }: JudgingSettings): Criterion[] {
  const own = Object.keys(assessment.criteria)
    .filter((name) => !criteria.some((criterion) => criterion.name === name))
    .map((name) => ({ name, description: name, scale, weight: 1 }));
  return [...criteria, ...own];
}

interface ReasonsProps {
  assessment: Reasoned;
  /** Default: that of the run's mode. */
  scoreOf?: ModeView["scoreOf"];
}

export function Reasons({ assessment, ...props }: ReasonsProps): VNode {
  const { settings, mode } = usePanel();
  const scoreOf = props.scoreOf ?? mode.scoreOf;
  const weighted = new Set(settings.criteria.map(({ weight }) => weight)).size > 1;
  const criteria = criteriaOf(assessment, settings);
  const scoreIn = ({ name }: Criterion): number => assessment.criteria[name]?.score ?? 1;
  // The weakest criterion explains a score best. Between two answers, none is the weakest.
  if (mode.verdictKind === "score") criteria.sort((one, other) => scoreIn(one) - scoreIn(other));
  return (
    <ul class="reasons">
      {criteria.map((criterion) => {
        const scored = assessment.criteria[criterion.name];
        if (!scored) return null;
        return (
          <li key={criterion.name}>
            <div class="reason-heading">
              <span class="ellipsis" title={criterion.description}>
                <strong>{criterion.name}</strong>
                {weighted && !isRequired(criterion) && (
                  <span class="muted"> ×{criterion.weight}</span>
                )}
              </span>
              {scoreOf(criterion, scored)}
            </div>
            {scored.reason && <p dir="auto">{scored.reason}</p>}
          </li>
        );
      })}
      {assessment.feedback && (
        <li class="feedback">
          <Icon name="lightbulb" label="Feedback" />
          <p dir="auto">{assessment.feedback}</p>
        </li>
      )}
    </ul>
  );
}
