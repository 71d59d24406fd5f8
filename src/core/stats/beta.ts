/** Stirling's series, which is good to 13 digits from 15 up. */
function logGamma(x: number): number {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

export function logBeta(a: number, b: number): number {
  return logGamma(a) + logGamma(b) - logGamma(a + b);
}

/** The regularised incomplete beta function, on which the t and binomial distributions rest. */
export function betaCdf(x: number, a: number, b: number): number {
  if (x <= 0) return 0;
  if (x >= 1) return 1;
  // The terms of the series shrink from the start only on this side of the peak.
  return x <= (a + 1) / (a + b + 2) ? lowerTail(x, a, b) : 1 - lowerTail(1 - x, b, a);
}

function lowerTail(x: number, a: number, b: number): number {
  let total = 0;
  for (let step = 0, term = 1; term > total * Number.EPSILON; step++) {
    total += term;
    term *= (x * (a + b + step)) / (a + 1 + step);
  }
  return (total / a) * Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta(a, b));
}
