import { referencesOf, type RowContent } from "../../datasets/row";
import type { CriterionScore } from "../../runs/verdict";
import { plural } from "../../runs/wording";
import { mean } from "../../stats/describe";
import { type PlacedWord, placedWords } from "../../text";
import type { Measure } from "./criteria";
import type { Claim, ContextFinding, RagFindings, ReferenceStatement, TextSpan } from "./findings";
import type { RagReply } from "./reply";

export type Evidence = Omit<RagFindings, "mode" | "notApplicable">;

/** A score, or why there is none. */
type Measured = CriterionScore | string;

/** The judge's verdicts, as they are stored. */
export function evidenceIn(reply: RagReply, row: RowContent): Evidence {
  const best = bestCovered(reply.references ?? []);
  return {
    claims: reply.claims && locateClaims(reply.claims, row.output ?? ""),
    contexts: reply.contexts?.toSorted((first, second) => first.id - second.id),
    statements: best?.statements.map(withTidyCitations),
    reference: best?.id,
  };
}

function locateClaims(claims: NonNullable<RagReply["claims"]>, answer: string): Claim[] {
  // A judge that gives no quote has often copied the answer's words as the claim.
  const quotes = claims.map(({ quote, text }) => quote?.trim() || text);
  const spans = locateQuotes(answer, quotes);
  return claims.map(({ text, supported, contexts, reason }, index) =>
    withTidyCitations({ text, supported, contexts, reason, span: spans[index] }),
  );
}

function withTidyCitations<Item extends { contexts: number[] }>(item: Item): Item {
  return { ...item, contexts: [...new Set(item.contexts)].sort((low, high) => low - high) };
}

/** References are alternatives: contexts that cover any one of them are enough. */
function bestCovered<Reference extends { id: number; statements: ReferenceStatement[] }>(
  references: Reference[],
): Reference | undefined {
  const share = ({ statements }: Reference): number =>
    statements.length === 0 ? -1 : mean(statements.map(({ covered }) => Number(covered)));
  return references.toSorted((one, other) => share(other) - share(one) || one.id - other.id)[0];
}

export function measure(
  name: Measure,
  evidence: Evidence,
  row: RowContent,
  promptVersion?: 2,
): Measured {
  const { claims = [], contexts = [], statements = [] } = evidence;
  switch (name) {
    case "faithfulness":
      if (claims.length === 0) return "the answer makes no claims";
      return shareOf(claims, ({ supported }) => supported, "support", "claim");
    case "context precision":
      if (contexts.length === 0) return "no context was retrieved";
      // No retriever could have done better, and a 0 would fail the right answer, "I don't know".
      if (
        promptVersion === 2 &&
        evidence.statements?.length === 0 &&
        !contexts.some(({ relevant }) => relevant)
      )
        return "the reference says that the question has no answer";
      return averagePrecision(contexts);
    case "context recall":
      if (referencesOf(row).length === 0) return "this row has no reference";
      if (statements.length === 0) return "the reference states no facts";
      return shareOf(statements, ({ covered }) => covered, "cover", "reference statement");
  }
}

function shareOf<Item>(
  items: Item[],
  holds: (item: Item) => boolean,
  verb: string,
  noun: string,
): CriterionScore {
  const held = items.filter(holds).length;
  return {
    score: held / items.length,
    reason: `The contexts ${verb} ${held} of ${plural(items.length, noun)}.`,
  };
}

/** The mean of precision at k, over the ranks k of the relevant contexts. */
function averagePrecision(contexts: ContextFinding[]): CriterionScore {
  const ranks = contexts.filter(({ relevant }) => relevant).map(({ id }) => id);
  const count = `${ranks.length} of ${plural(contexts.length, "context")} relevant`;
  if (ranks.length === 0) return { score: 0, reason: `${count}.` };
  return {
    score: mean(ranks.map((rank, above) => (above + 1) / rank)),
    reason: `${count}, at ${ranks.length === 1 ? "rank" : "ranks"} ${ranks.join(", ")}.`,
  };
}

/** What went wrong, in a sentence for each list. */
export function describeFaults({
  claims = [],
  contexts = [],
  statements = [],
}: Evidence): string[] {
  const unsupported = claims.filter(({ supported }) => !supported);
  const uncovered = statements.filter(({ covered }) => !covered);
  return [
    ...nameFirst("Unsupported", unsupported),
    ...nameFirst("Not retrieved", uncovered),
    ...rankingFault(contexts),
  ];
}

function nameFirst(title: string, [first, ...others]: { text: string }[]): string[] {
  if (!first) return [];
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  return [`${title}: "${first.text.replace(/[.。]$/, "")}"${more}.`];
}

function rankingFault(contexts: ContextFinding[]): string[] {
  const noise = contexts.find(({ relevant }) => !relevant);
  const last = contexts.findLast(({ relevant }) => relevant);
  if (!noise) return [];
  if (!last) return ["No context is relevant."];
  return noise.id < last.id
    ? [`Context ${noise.id} is not relevant, and outranks one that is.`]
    : [];
}

/**
 * Finds each quote in the answer. Judges tidy what they copy, so a quote may differ from it in
 * letter case, spacing and punctuation, but in no word.
 */
export function locateQuotes(answer: string, quotes: string[]): (TextSpan | undefined)[] {
  const words = placedWords(answer);
  // "5 days" is not to be found in "15 days".
  const withinWord = new Uint8Array(answer.length + 1);
  for (const { start, end } of words) withinWord.fill(1, start + 1, end);
  const cutsNoWord = ([start, end]: TextSpan): boolean => !withinWord[start] && !withinWord[end];
  let previous: TextSpan = [0, 0];
  return quotes.map((quote) => {
    const exact = exactPlaces(answer, quote.trim()).filter(cutsNoWord);
    const places = exact.length > 0 ? exact : placesOfWords(words, placedWords(quote));
    // Claims come in the answer's order, which tells a repeated phrase's places apart.
    const [from, to] = previous;
    const next = places.find(([start, end]) => start > from || (start === from && end !== to));
    const span = next ?? places.at(-1);
    previous = span ?? previous;
    return span;
  });
}

function exactPlaces(answer: string, quote: string): TextSpan[] {
  const places: TextSpan[] = [];
  if (quote === "") return places;
  for (let at = answer.indexOf(quote); at >= 0; at = answer.indexOf(quote, at + quote.length)) {
    places.push([at, at + quote.length]);
  }
  return places;
}

function placesOfWords(words: PlacedWord[], wanted: PlacedWord[]): TextSpan[] {
  if (wanted.length === 0) return [];
  const places: TextSpan[] = [];
  for (const [first, { start }] of words.entries()) {
    const last = words[first + wanted.length - 1];
    if (!last) break;
    const matches = wanted.every(({ word }, offset) => words[first + offset]?.word === word);
    if (matches) places.push([start, last.end]);
  }
  return places;
}
