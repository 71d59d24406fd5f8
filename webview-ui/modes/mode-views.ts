import type { JudgingSettings, ModeName, VerdictKindOf } from "../../src/protocol/results";
import { classifierView } from "../classes/classifier-view";
import { agentView } from "./agent";
import type { ModeView } from "./mode-view";
import { pairwiseView } from "./pairwise";
import { pointwiseView } from "./pointwise";
import { ragView } from "./rag";
import { rankingView } from "./ranking";
import { referenceView } from "./reference";
import { rubricView } from "./rubric";

export const MODE_VIEWS: { [Name in ModeName]: ModeView<VerdictKindOf<Name>> } = {
  pointwise: pointwiseView,
  reference: referenceView,
  pairwise: pairwiseView,
  ranking: rankingView,
  rubric: rubricView,
  rag: ragView,
  agent: agentView,
};

export function viewOf({ mode, classify }: JudgingSettings): ModeView {
  return classify ? classifierView : MODE_VIEWS[mode];
}
