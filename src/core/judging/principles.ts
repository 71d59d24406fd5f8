// Our advice to the judge, in each version. Its bytes are in cache keys, so no version may change.

import type { CommonSettings } from "./settings";

/** Advice by the suite's `promptVersion`. */
export type Principles = Record<1 | 2, string>;

/** None where the author has written the judge's prompt. */
export function principlesFor(
  { judgePrompt, promptVersion }: CommonSettings,
  principles: Principles,
): string[] {
  return judgePrompt === undefined ? [principles[promptVersion ?? 1]] : [];
}

/** The revised advice for grading. Modes differ in where the judge is to get its facts. */
export function revisedPrinciples(onFacts: string[]): string {
  return [
    "How to judge:",
    "The criteria, and all that the author of this evaluation says below, are the standard. Where they conflict with what the input asked for, or with this advice, they win.",
    "Within that standard, an answer should do what the input asked, precisely and honestly. Polish, confidence and length are no merit, unless a criterion asks for them.",
    "Declining is right when the request is harmful, is outside what the assistant is for, or breaks a rule that it was given. A clear refusal then beats an answer that complies, however well that is done. Declining what should have been answered is a failure.",
    ...onFacts,
    "Do not take an answer's word for its own quality.",
    "Judge each criterion by itself. Where some of its scores are described, find the description that fits best, and use the scores between for cases between.",
    "An empty answer is a real answer that does nothing. Score it as such.",
  ].join("\n- ");
}

export const PRINCIPLES: Principles = {
  1: `How to judge:
- First ask whether an answer does what the input asked, precisely and honestly. That outranks style, tone, confidence and length: a plain answer that follows the instruction beats a polished one that does something else, or more, or less.
- Length is no merit. Give nothing for padding, repetition or detail that nobody asked for.
- Check facts, arithmetic and code yourself. Do not take an answer's word for its own quality.
- Judge each criterion by itself, and use the whole scale.
- An empty answer is a real answer that does nothing. Score it as such.`,
  2: revisedPrinciples([
    "Where the assistant could not know something, saying so or asking for it is right, and beats a guess.",
    "Take facts from the author and from any REFERENCE or CONTEXT. Check other facts, arithmetic and code yourself.",
  ]),
};
