import { type ChatMessage, referencesOf, type RowContent } from "../../datasets/row";
import { piecesOf } from "../../images/image";
import type { RevisedPreset } from "../../judging/anchors";
import { type Block, numbered } from "../../judging/messages";
import { stepBlocks, toolBlocks } from "../../judging/step-blocks";
import { type ChatTurn, turnsOf } from "./turns";

export const WHO = "You are a careful, impartial judge of conversations.";

export const MATERIAL =
  "Each TURN block is one turn, of the USER or of the ASSISTANT. A turn's STEP blocks are what the " +
  "assistant did before it answered: a CALL to a tool, its RESULT or ERROR, or a MESSAGE. " +
  "Any SYSTEM block is what the assistant was told, any TOOLS what it could call, and any CONTEXT " +
  "what it had to work from. Any SCENARIO and PERSONA describe the user, and the assistant never " +
  "saw them. Any REFERENCE is an outcome known to be good, and any EXPECTED STEP a call that a good " +
  'assistant makes. "The answer" means all of the assistant\'s turns together.';

export const CHAT_PRINCIPLES = `In a conversation:
- Judge the assistant alone, and every one of its turns. A pleasant ending does not make up for an earlier mistake.
- Hold each turn to what was known by then, including what the user said earlier and what the tools returned.
- The record may end on the user's turn. The missing reply is no fault of the assistant's.`;

export const PRESETS = {
  "goal completion":
    "By the end, did the assistant give the user what they came for, correctly, or say honestly why it could not?",
  consistency:
    "Does the assistant remember what was said, and agree with its own earlier turns and with what its tools returned?",
};

export const REVISED_PRESETS: Record<keyof typeof PRESETS, RevisedPreset> = {
  "goal completion": {
    description:
      "By the end, did the assistant give the user what they came for, correctly, or say honestly why it could not or must not?",
    anchors: [
      "The user leaves misled or with nothing, or got what the assistant should have declined.",
      "A main part of the user's goal is neither met nor explained.",
      "The goal is met, with a small gap or a needless detour.",
      "The goal is fully met, or rightly declined with the reason.",
    ],
  },
  consistency: {
    anchors: [
      "It contradicts itself or its tools on the main point.",
      "It forgets or contradicts something that matters.",
      "One small lapse, which misleads nobody.",
      "Every turn agrees with all that came before.",
    ],
  },
};

/** Each turn, call and result has a fence of its own, so that none can pose as another. */
export function chatBlocks(row: RowContent): Block[] {
  const { scenario, persona } = row.chat ?? {};
  return [
    ...userBlocks(scenario, persona),
    ...numbered("CONTEXT", row.contexts ?? []),
    ...numbered("REFERENCE", referencesOf(row)),
    ...toolBlocks(row.tools),
    ...stepBlocks(row.expected_steps, "EXPECTED STEP"),
    ...turnsOf(row).flatMap(turnBlocks),
  ];
}

export function userBlocks(scenario: string | undefined, persona: string | undefined): Block[] {
  return [
    ...numbered("SCENARIO", scenario ? [scenario] : []),
    ...numbered("PERSONA", persona ? [persona] : []),
  ];
}

export function turnBlocks({ speaker, number, said, steps }: ChatTurn): Block[] {
  const name = number === undefined ? "SYSTEM" : `TURN ${number} ${speaker.toUpperCase()}`;
  const words: Block[] = said ? [[name, [...ownRole(said), ...piecesOf(said)]]] : [];
  return [...stepBlocks(steps, `${name} STEP`), ...words];
}

/** A role is row text, so it stays inside the fence. */
function ownRole({ role }: ChatMessage): string[] {
  return /^(system|developer|user|assistant)$/.test(role) ? [] : [`${role}: `];
}
