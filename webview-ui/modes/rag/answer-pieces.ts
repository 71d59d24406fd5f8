import type { Claim } from "../../../src/protocol/results";

export interface AnswerPiece {
  text: string;
  unsupported: boolean;
  /** The numbers of the unsupported claims whose words end here. */
  ends: number[];
}

/** Cuts an answer wherever an unsupported claim starts or ends, as their words may overlap. */
export function answerPieces(answer: string, claims: Claim[]): AnswerPiece[] {
  const marks = claims.flatMap(({ supported, span }, index) =>
    !supported && span ? { start: span[0], end: span[1], number: index + 1 } : [],
  );
  const edges = new Set([0, ...marks.flatMap(({ start, end }) => [start, end])]);
  const cuts = [...edges].filter((edge) => edge < answer.length).sort((low, high) => low - high);
  return cuts.map((from, index) => {
    const to = cuts[index + 1] ?? answer.length;
    return {
      text: answer.slice(from, to),
      unsupported: marks.some(({ start, end }) => start <= from && to <= end),
      ends: marks.filter(({ end }) => end === to).map(({ number }) => number),
    };
  });
}
