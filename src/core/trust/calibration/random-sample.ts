import { isWithheld, type LabelledRow } from "./row-labels";

/** The default seed of `--sample` too, so that labels for a sampled run serve the whole one. */
export const QUEUE_SEED = 0;

const FEWEST_LABELS = 30;

export interface RandomSample {
  /** The rows that chance alone picked. One without a label was skipped. */
  drawn: LabelledRow[];
  /** The rows still to be offered, in order. */
  queue: LabelledRow[];
  /** Random labels that lie beyond the first row still to be offered. */
  waiting: number;
  /** How many more labels from the queue make the sample large enough. */
  needed: number;
  /** The rows that taught the judge, where the sample is one of the others alone. */
  apart?: LabelledRow[];
}

/**
 * The sample is the unbroken start of the queue's order. Labels beyond a gap must wait: those that
 * outlive a change of prompt, say, belong to the outputs that did not change, which is not chance.
 */
export function randomSample(inOrder: LabelledRow[], datasetIsRandom: boolean): RandomSample {
  if (inOrder.every(({ label, summary }) => label ?? isWithheld(summary))) {
    return { drawn: inOrder, queue: [], waiting: 0, needed: 0 };
  }
  const isGiven = (row: LabelledRow): boolean => datasetIsRandom && row.inDataset;
  const rest = inOrder.filter((row) => !isGiven(row));
  const gap = rest.findIndex((row) => !isAnswered(row));
  const end = gap < 0 ? rest.length : gap;
  const drawn = inOrder.filter(isGiven).concat(rest.slice(0, end));
  const beyond = rest.slice(end);

  let needed = 0;
  let labels = drawn.filter(({ label }) => label).length;
  for (const row of beyond) {
    if (labels >= FEWEST_LABELS) break;
    if (!isAnswered(row)) needed++;
    if (!isAnswered(row) || row.label) labels++;
  }
  return {
    drawn,
    queue: beyond.filter((row) => !isAnswered(row)),
    waiting: beyond.filter((row) => isAnswered(row) && row.label).length,
    needed,
  };
}

/** A row labelled in another way is offered again: passing over it would tilt the sample. */
function isAnswered({ line, summary }: LabelledRow): boolean {
  return line?.chosen === "random" || isWithheld(summary);
}
