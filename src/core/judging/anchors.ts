import type { Scale } from "../scale";

/** A preset under `promptVersion: 2`. */
export interface RevisedPreset {
  /** Where it differs from the first version's. */
  description?: string;
  /** Answers at the bottom of the scale, a third up, at the usual pass mark, and at the top. */
  anchors: [worst: string, poor: string, passing: string, best: string];
}

/** The anchors as a criterion's levels, at scores that the judge can give. */
export function levelsOn(
  { min, max, binary }: Scale,
  [worst, poor, passing, best]: RevisedPreset["anchors"],
): Record<string, string> {
  if (binary) return { pass: `This, or better: ${passing}`, fail: `This, or worse: ${poor}` };
  const ends = { [min]: worst, [max]: best };
  if (!Number.isInteger(min) || !Number.isInteger(max) || max - min < 3) return ends;
  const third = Math.floor((max - min) / 3);
  return { ...ends, [min + third]: poor, [max - third]: passing };
}
