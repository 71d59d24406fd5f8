export interface Scale {
  min: number;
  max: number;
  /** Scores are shares of rows, such as accuracy, and are shown in percent. */
  share?: true;
  /** A row passes or fails, and scores 1 or 0, so a mean is a pass rate. */
  binary?: true;
}

export const BINARY_SCALE: Scale = { min: 0, max: 1, share: true, binary: true };

/** A scale as a suite writes it. */
export function readScale(written: Scale | "binary" | undefined): Scale | undefined {
  return written === "binary" ? BINARY_SCALE : written;
}

export function normalise(score: number, scale: Scale): number {
  return (score - scale.min) / (scale.max - scale.min);
}

export function denormalise(score: number, scale: Scale): number {
  return scale.min + score * (scale.max - scale.min);
}

/** `value >= mark`, forgiving the rounding of a weighted sum. */
export function reaches(value: number, mark: number): boolean {
  return value >= mark - 1e-9;
}
