import { expectsCalls, type RowContent } from "../../datasets/row";
import type { CriteriaReply } from "../../judging/criteria-reply";
import { type Guess, guessFromAnswer } from "../../judging/heuristic";
import { answerBlock, backgroundBlocks, type Block, type JudgeTask } from "../../judging/messages";
import { defineMode, type Judging, type Sample } from "../../judging/mode";
import { answerField, listField, ONE_ANSWER_FIELDS } from "../../judging/request-fields";
import type { CommonSettings, Criterion } from "../../judging/settings";
import { judgeSingleAnswer } from "../../judging/single-answer";
import { stepBlocks, toolBlocks, withoutStepsInInput } from "../../judging/step-blocks";
import type { Verdict } from "../../runs/verdict";
import { denormalise } from "../../scale";
import { plainName } from "../../text";
import { callsOf } from "./calls";
import { agentFindings } from "./findings";
import { isHeavyTrace, requestOverLimit, traceOverLimit } from "./limits";
import { PRESETS, REVISED_PRESETS } from "./presets";
import { reviewTrace } from "./review";
import { type AgentSettings, agentSuite } from "./suite-keys";

type Reply = CriteriaReply<"score">;

const TRACE =
  "the work of an agent that was given the INPUT and could call tools. Each STEP is something " +
  "it said, or a CALL (the tool's name, then its arguments) with any RESULT or ERROR. The ANSWER is " +
  "its final reply, and is empty if it gave none. Any TOOLS are those it was offered. Any EXPECTED " +
  "STEP belongs to one good way to do the task, and any REFERENCE is a good final reply.";

const ADVICE =
  "Believe the steps over the agent's account of them. A tool's own failure is not the agent's " +
  "fault: judge what it did about it.";

function taskWith(ending = ""): JudgeTask {
  return { task: `Score ${TRACE} ${ADVICE}${ending}`, legend: `You judge ${TRACE}${ending}` };
}

/** For a trace that the test itself ended. An empty ANSWER would be held against the agent. */
const UNFINISHED =
  " This trace is the exception: the test ended it at its last calls, which were not run, so there is " +
  "no ANSWER. That is no fault of the agent's. On every criterion, judge only whether its steps so far " +
  "were the right ones towards the task.";

const NO_RESULT =
  "The trace ends at its last call, as no result is written for it. No answer was judged.";

/** A tool's result is the likeliest place for a stranger's text. */
function stepTexts({ steps = [] }: RowContent): Record<string, string> {
  return Object.fromEntries(
    steps.map((step, index) => [`step ${index + 1}`, Object.values(step).join("\n")]),
  );
}

/** A conversation in which the model was offered tools, and answered without them. */
function declinedTools({ input, output, steps, tools = [] }: RowContent): boolean {
  const wouldShowCalls = Array.isArray(input) || steps !== undefined;
  return wouldShowCalls && output !== undefined && tools.length > 0;
}

function prepare(settings: CommonSettings & { agent?: AgentSettings }): Judging<Reply> {
  const judged = { blocks: traceBlocks, guess: guessFromTrace, otherTexts: stepTexts };
  const scoring = judgeSingleAnswer(settings, { ...judged, task: taskWith() });
  const unfinished = judgeSingleAnswer(settings, { ...judged, task: taskWith(UNFINISHED) });

  function verdict(row: RowContent, samples: Sample<Reply>[]): Verdict {
    const { notes, findings } = reviewTrace(row, settings.agent);
    if (row.endedBy === "no-result") notes.push(NO_RESULT);
    const scored = scoring.verdict(row, samples);
    return { ...scored, notes: [...scored.notes, ...notes], findings };
  }

  return {
    questions: (row, checks) => (row.endedBy ? unfinished : scoring).questions(row, checks),
    verdict,
    overLimit: traceOverLimit,
    isHeavy: isHeavyTrace,
    checks: (row) => reviewTrace(row, settings.agent).results,
    freeFindings: (row) => reviewTrace(row, settings.agent).findings,
  };
}

/** The offline judge's rule of thumb. Its replies are stored, with the score before the reason. */
function guessFromTrace(row: RowContent, criterion: Criterion): Guess {
  const { score, reason } = guessFromSteps(row, criterion) ?? guessFromAnswer(row, criterion);
  return { score, reason };
}

/** Undefined unless the criterion is about the steps. */
function guessFromSteps(row: RowContent, { name, scale }: Criterion): Guess | undefined {
  const calls = callsOf(row.steps);
  if (calls.length === 0) return undefined;
  function share(count: number, what: string): Guess {
    return {
      score: Math.min(scale.max, denormalise(count / calls.length, scale)),
      reason: `Offline heuristic: ${count} of ${calls.length} calls ${what}.`,
    };
  }
  if (plainName(name) === "efficiency") {
    const distinct = new Set(calls.map(({ tool, argumentsKey }) => `${tool} ${argumentsKey}`));
    return share(distinct.size, "are distinct");
  }
  if (plainName(name) !== "toolchoice") return undefined;
  return share(calls.filter(({ failed }) => !failed).length, "drew no error");
}

/** No check's result is in it, so a change to the checks buys no new verdict. */
function traceBlocks(row: RowContent): Block[] {
  return [
    ...backgroundBlocks(withoutStepsInInput(row), true),
    ...toolBlocks(row.tools),
    ...stepBlocks(row.expected_steps, "EXPECTED STEP"),
    ...stepBlocks(row.steps),
    ...(row.endedBy ? [] : [answerBlock(row)]),
  ];
}

export const agent = defineMode({
  name: "agent",
  promptVersion: 1,
  verdictKind: "score",
  suite: agentSuite,
  rows: {
    priority: 60,
    suits: (row) => Boolean(row.steps?.length) || declinedTools(row) || expectsCalls(row),
    neutral: (row) => row.expected_steps?.length === 0 || row.steps?.length === 0,
    requires: ["input"],
    objection: ({ steps, output }) =>
      (steps ?? output) === undefined
        ? 'This row has neither "steps" nor "output", so there is nothing of the agent\'s to judge. Add them.'
        : undefined,
    fromTarget: ["steps"],
    requestOverLimit,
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
  criteria: {
    kind: "grades",
    defaults: Object.keys(PRESETS),
    presets: PRESETS,
    revised: REVISED_PRESETS,
  },
  prepare,
  findings: agentFindings,
});
