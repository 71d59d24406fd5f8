export interface Scale {
  min: number;
  max: number;
  /** Scores are shares of rows, such as accuracy, and are shown in percent. */
  share?: true;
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
