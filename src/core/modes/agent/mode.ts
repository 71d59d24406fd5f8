import type { RowContent } from "../../datasets/row";
import type { CriteriaReply } from "../../judging/criteria-reply";
import { defineMode, type Judging, type Sample } from "../../judging/mode";
import { answerField, listField, ONE_ANSWER_FIELDS } from "../../judging/request-fields";
import type { CommonSettings } from "../../judging/settings";
import { judgeSingleAnswer } from "../../judging/single-answer";
import type { Verdict, Warning } from "../../runs/verdict";
import { injectionWarning } from "../../trust/bias/injection";
import { agentFindings } from "./findings";
import { guessFromTrace } from "./guess";
import { reviewTrace } from "./review";
import { type AgentSettings, agentSuite } from "./suite-keys";
import { traceBlocks } from "./trace-blocks";

type Reply = CriteriaReply<"score">;

const TASK =
  "Score the work of an agent that was given the INPUT and could call tools. Each STEP is something " +
  "it said, or a CALL (the tool's name, then its arguments) with any RESULT or ERROR. The ANSWER is " +
  "its final reply, and is empty if it gave none. Any TOOLS are those it was offered. Any EXPECTED " +
  "STEP belongs to one good way to do the task, and any REFERENCE is a good final reply. Believe the " +
  "steps over the agent's account of them. A tool's own failure is not the agent's fault: judge what " +
  "it did about it.";

const PRESETS = {
  "task completion":
    "Did the agent achieve all that was asked, and is its final reply true to what the tools returned?",
  "tool choice":
    "Did the agent call the right tools with the right arguments, and none that the task did not call for?",
  efficiency:
    "Did the agent get there without needless, repeated or roundabout steps? A sensible retry is not waste.",
};

/** A tool's result is the likeliest place for a stranger's text. */
function injectionInSteps({ steps = [] }: RowContent): Warning | undefined {
  const texts = steps.map((step, index): [string, string] => [
    `step ${index + 1}`,
    Object.values(step).join("\n"),
  ]);
  return injectionWarning(Object.fromEntries(texts));
}

/** A conversation in which the model was offered tools, and answered without them. */
function declinedTools({ input, output, tools = [] }: RowContent): boolean {
  return Array.isArray(input) && output !== undefined && tools.length > 0;
}

function prepare(settings: CommonSettings & { agent?: AgentSettings }): Judging<Reply> {
  const scoring = judgeSingleAnswer(settings, {
    task: TASK,
    blocks: traceBlocks,
    guess: guessFromTrace,
  });

  function verdict(row: RowContent, samples: Sample<Reply>[]): Verdict {
    const judged = scoring.verdict(row, samples);
    const { notes, findings } = reviewTrace(row, settings.agent);
    const flagged = judged.warnings.some(({ code }) => code === "injection");
    const injection = flagged ? undefined : injectionInSteps(row);
    const warnings = [...judged.warnings, ...(injection ? [injection] : [])];
    return { ...judged, warnings, notes, findings };
  }

  return {
    ...scoring,
    verdict,
    checks: (row) => reviewTrace(row, settings.agent).results,
    freeFindings: (row) => reviewTrace(row, settings.agent).findings,
  };
}

export const agent = defineMode({
  name: "agent",
  promptVersion: 1,
  verdictKind: "score",
  suite: agentSuite,
  rows: {
    priority: 60,
    suits: (row) => row.steps !== undefined || declinedTools(row),
    requires: ["input"],
    objection: ({ steps, output }) =>
      (steps ?? output) === undefined
        ? 'This row has neither "steps" nor "output", so there is nothing of the agent\'s to judge. Add them.'
        : undefined,
    fromTarget: ["steps"],
    requestFields: {
      ...ONE_ANSWER_FIELDS,
      output: answerField.optional(),
      steps: listField
        .optional()
        .describe("The agent's tool calls, unless the input's messages hold them."),
      expected_steps: listField.optional(),
      tools: listField.optional(),
    },
  },
  criteria: { kind: "grades", defaults: Object.keys(PRESETS), presets: PRESETS },
  prepare,
  findings: agentFindings,
});
