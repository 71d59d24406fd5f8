import { type PlacedWord, placedWords } from "../../text";
import type { TextSpan } from "./findings";

/**
 * Finds each quote in the answer. Judges tidy what they copy, so a quote may differ from it in
 * letter case, spacing and punctuation, but in no word.
 */
export function locateQuotes(answer: string, quotes: string[]): (TextSpan | undefined)[] {
  const words = placedWords(answer);
  let previous: TextSpan = [0, 0];
  return quotes.map((quote) => {
    const exact = exactPlaces(answer, quote.trim()).filter((span) => !cutsAWord(span, words));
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

/** "5 days" is not to be found in "15 days". */
function cutsAWord(span: TextSpan, words: PlacedWord[]): boolean {
  return words.some(({ start, end }) => span.some((edge) => start < edge && edge < end));
}

function placesOfWords(words: PlacedWord[], wanted: PlacedWord[]): TextSpan[] {
  if (wanted.length === 0) return [];
  return words.flatMap(({ start }, first): TextSpan[] => {
    const last = words[first + wanted.length - 1];
    const matches = wanted.every(({ word }, offset) => words[first + offset]?.word === word);
    return last && matches ? [[start, last.end]] : [];
  });
}
