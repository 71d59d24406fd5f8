const HALVINGS = 45;

/** Where `isPast` turns from false to true, strictly between `low` and `high`. */
export function bisect(low: number, high: number, isPast: (value: number) => boolean): number {
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (isPast(middle)) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}
