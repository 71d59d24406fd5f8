import type { JudgingSettings, ModeName, VerdictKindOf } from "../../src/protocol/results";
import { classifierView } from "../classes/classifier-view";
import { agentView } from "./agent";
import { conversationView } from "./conversation";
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
  conversation: conversationView,
};

export function viewOf({ mode, classify, rubric }: JudgingSettings): ModeView {
  if (classify) return classifierView;
  const view: ModeView = MODE_VIEWS[mode];
  return (rubric && view.withRubric) ?? view;
}
