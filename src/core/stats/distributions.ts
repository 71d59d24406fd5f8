import normalCdfOf from "@stdlib/stats-base-dists-normal-cdf";
import normalQuantileOf from "@stdlib/stats-base-dists-normal-quantile";

export { default as binomialCdf } from "@stdlib/stats-base-dists-binomial-cdf";
export { default as binomialPmf } from "@stdlib/stats-base-dists-binomial-pmf";
export { default as studentQuantile } from "@stdlib/stats-base-dists-t-quantile";

export function normalCdf(z: number): number {
  return normalCdfOf(z, 0, 1);
}

export function normalQuantile(chance: number): number {
  return normalQuantileOf(chance, 0, 1);
}
