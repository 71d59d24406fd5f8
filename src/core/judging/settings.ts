import type { Scale } from "../scale";

export interface Criterion {
  name: string;
  description: string;
  scale: Scale;
  weight: number;
  /** What some of the scores mean, by score. */
  levels?: Record<string, string>;
}
