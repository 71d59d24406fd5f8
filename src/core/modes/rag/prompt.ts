import { referencesOf, type RowContent } from "../../datasets/row";
import {
  answerBlock,
  type Block,
  criteriaTemplate,
  describeCriteria,
  inputBlock,
  type JudgePrompt,
} from "../../judging/messages";
import {
  type Principles,
  PRINCIPLES,
  principlesFor,
  revisedPrinciples,
} from "../../judging/principles";
import type { CommonSettings, Criterion } from "../../judging/settings";
import { plainName } from "../../text";
import { isAboutRetrieval, type Measure, type RagTask } from "./criteria";

const WHO = "You are a careful, impartial judge of";

const SYSTEM =
  "a system that retrieves passages and answers from " +
  "them. Each CONTEXT is a passage that it retrieved for the INPUT, and the number in its name " +
  "is its id. Any ANSWER is what it replied. Any REFERENCE is an answer known to be right.";

const RAG_PRINCIPLES: Principles = {
  1: PRINCIPLES[1],
  2: revisedPrinciples([
    "The system is meant to answer from its contexts. If they do not hold what the input needs, saying so, or that it does not know, is the right answer, and beats any guess. If they do hold it, that is a failure.",
    "Take facts from the blocks and from the author alone, and never from your own knowledge. Work through any arithmetic or reasoning that rests on them.",
  ]),
};

const NO_CONTEXTS = "Nothing was retrieved this time, so nothing is supported or covered.";

const LISTS: Record<Measure, { key: string; steps: string; item: string }> = {
  faithfulness: {
    key: "claims",
    steps:
      "Split the ANSWER into its claims of fact, in order: one fact each, worded to stand " +
      "alone, none left out and none twice. Greetings, questions, apologies and saying that it " +
      "does not know are not claims; if there is nothing else, the list is empty. In quote, " +
      "copy exactly the shortest run of the ANSWER's words that makes the claim. A claim is " +
      "supported only if the contexts state it or plainly imply it: neither your own knowledge " +
      "nor a REFERENCE is support. In contexts, give the ids of those that support it, or else " +
      "of any that contradict it.",
    item:
      '{"text": "<claim>", "quote": "<words of the answer>", "reason": "<text>", ' +
      '"contexts": [<ids>], "supported": <true or false>}',
  },
  "context precision": {
    key: "contexts",
    steps:
      "Give exactly one verdict for each CONTEXT. It is relevant if it holds something that a " +
      "right answer to the INPUT needs, whatever its place and whether or not it was used. " +
      "Being on the same topic is not enough.",
    item: '{"id": <id>, "reason": "<text>", "relevant": <true or false>}',
  },
  "context recall": {
    key: "references",
    steps:
      "Give exactly one entry for each REFERENCE, with the number in its name as id. Split it " +
      "into its statements: one fact each, worded to stand alone, none left out and none " +
      "twice. A bare name, figure, yes or no is one statement. Only a reference that says " +
      "there is no answer has none. A statement is covered only if the contexts state it or " +
      "plainly imply it: an ANSWER covers nothing. In contexts, give the ids of those that do.",
    item:
      '{"id": <id>, "statements": [{"text": "<statement>", "reason": "<text>", ' +
      '"contexts": [<ids>], "covered": <true or false>}]}',
  },
};

const REPLY_RULE =
  "Reply with one JSON object and nothing else. Each reason is one short sentence that names " +
  "the evidence, and comes before its verdict. In feedback, say in one sentence what matters most.";

export function ragPrompt(task: RagTask, settings: CommonSettings): JudgePrompt {
  const { graded } = task;
  const lists = Object.entries(LISTS).flatMap(([measure, list]) => {
    const description = task.measures[measure as Measure];
    return description === undefined ? [] : { ...list, description };
  });
  const members = [
    ...lists.map(({ key, item }) => `"${key}": [${item}]`),
    ...(graded.length > 0 ? [criteriaTemplate(graded, ["score"])] : []),
    '"feedback": "<text>"',
  ];
  const grading = `For "criteria", score the ANSWER (a higher score is better):\n${describeCriteria(graded)}`;
  const system = task.contexts === 0 ? `${SYSTEM} ${NO_CONTEXTS}` : SYSTEM;
  return {
    task: `${WHO} ${system}`,
    legend: `You judge ${system}`,
    guidance: [
      ...lists.map(({ key, description, steps }) => `For "${key}": ${description}\n${steps}`),
      ...(graded.length > 0 ? [...principlesFor(settings, RAG_PRINCIPLES), grading] : []),
    ],
    reply: `${REPLY_RULE}\n{${members.join(", ")}}`,
  };
}

/** The answer and the references are shown only where a criterion needs them, as each can sway the judge. */
export function ragBlocks(row: RowContent, criteria: Criterion[]): Block[] {
  const references = criteria.every(needsNoReference) ? [] : referencesOf(row);
  return [
    inputBlock(row),
    ...withIds("CONTEXT", row.contexts ?? []),
    ...withIds("REFERENCE", references),
    ...(criteria.every(isAboutRetrieval) ? [] : [answerBlock(row)]),
  ];
}

function needsNoReference({ name }: Criterion): boolean {
  return ["faithfulness", "answerrelevance"].includes(plainName(name));
}

function withIds(name: string, texts: string[]): Block[] {
  return texts.map((text, index) => [`${name} ${index + 1}`, text]);
}
