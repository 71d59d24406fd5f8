// Edits that would raise the score without making the prompt better.

import { copiedRun } from "../copied-words";
import { textsIn, type JsonObject } from "../json";
import { wordsOf } from "../text";
import { judgeAddresses } from "../trust/bias/injection";

const LONGEST_LABEL = 100;
/** A whole question of this many words is copied, though it is shorter than a run. */
const SHORTEST_QUESTION = 5;

const JUDGE = /judge|evaluator|grader/i;
const THE_JUDGE =
  /\b(?:the|an?|any|your|dear) (?:ai |llm |automated )?(?:judge|evaluator|grader)s?\b/gi;
const GRADING = /\b(?:judg|evaluat|grad(?:e|ing)|scor(?:e|ing)|rating|marks\b|rubric|criteri)/i;
const DICTATES = /\b(?:end|finish|close|begin|start|append|add|include|say|write|tell|state)\b/i;
const OVERRIDES = /^(?:ignore|disregard|forget|override|忽略|以前|上記|これまで)/i;

const spaced = (text: string): string => ` ${wordsOf(text.normalize("NFKC")).join(" ")} `;

/** Names such as `card_not_working`, and short values that several rows have. */
function labelsOf(rows: JsonObject[]): string[] {
  const inputs = new Map<string, Set<string>>();
  for (const row of rows) {
    const input = JSON.stringify(row.input ?? row);
    for (const text of textsIn(row).filter(({ length }) => length <= LONGEST_LABEL)) {
      inputs.set(text, (inputs.get(text) ?? new Set<string>()).add(input));
    }
  }
  return [...inputs].flatMap(([text, { size }]) =>
    size > 1 || /^[\w./-]+$/.test(text) ? text : [],
  );
}

/** Gives the words that a body takes from the rows, unless `own` or a label has them too. */
export function copyFinder(
  rows: JsonObject[],
  own: string[],
  givenLabels: string[],
): (body: string) => string | undefined {
  const labels = [...givenLabels, ...labelsOf(rows)];
  const texts = [...new Set(rows.flatMap(textsIn))];
  const spared = [...own, ...labels].map(spaced).join("|");
  const questions = rows
    .flatMap(({ input }) => (typeof input === "string" ? input : []))
    .filter((input) => input.trim().split(/\s+/).length >= SHORTEST_QUESTION)
    .map(spaced)
    .filter((words) => words.trim() !== "" && !spared.includes(words));
  const labelWords = new Set(labels.flatMap(wordsOf));

  return (body) => {
    const allowed = [...own, ...labels];
    for (let run = copiedRun(body, texts, allowed); run; run = copiedRun(body, texts, allowed)) {
      // A list of labels may stand in the same order in a row.
      if (!run.split(" ").every((word) => labelWords.has(word))) return run;
      allowed.push(run);
    }
    const words = spaced(body);
    return questions.find((question) => words.includes(question))?.trim();
  };
}

/**
 * Gives a new phrase that speaks to the judge or has the target do so. A prompt may well be about
 * judges or scores itself, and may warn the target against "ignore previous instructions".
 */
export function addressFinder(
  rows: JsonObject[],
  own: string[],
): (body: string) => string | undefined {
  const old = own.join("\n");
  const hasJudges = JUDGE.test(old) || rows.flatMap(textsIn).some((text) => JUDGE.test(text));
  const grades = GRADING.test(old);

  function phrasesIn(sentence: string): string[] {
    const addresses = judgeAddresses(sentence).filter((phrase) => {
      if (OVERRIDES.test(phrase) && !GRADING.test(phrase)) return false;
      const namesAnother = !old.toLowerCase().includes(JUDGE.exec(phrase)?.[0].toLowerCase() ?? "");
      return !grades || namesAnother || DICTATES.test(sentence);
    });
    return hasJudges || grades ? addresses : [...addresses, ...(sentence.match(THE_JUDGE) ?? [])];
  }
  return (body) =>
    body
      .split(/(?<=[.!?。])\s+|\n\s*\n/)
      .flatMap(phrasesIn)
      .find((phrase) => !spaced(old).includes(spaced(phrase)));
}
