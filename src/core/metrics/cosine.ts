/** From 0, for vectors that are unrelated or opposed, to 1. Neither may be all zeros. */
export function cosineSimilarity(first: Float32Array, second: Float32Array): number {
  const cosine = dot(first, second) / Math.sqrt(dot(first, first) * dot(second, second));
  return Math.min(1, Math.max(0, cosine));
}

function dot(first: Float32Array, second: Float32Array): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) {
    total += (first[index] ?? 0) * (second[index] ?? 0);
  }
  return total;
}
