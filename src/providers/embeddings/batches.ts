import type { EmbeddingModel } from "./embedding-model";

/** A text that is over the limit goes alone, for the server to accept or refuse. */
export function inBatches(texts: string[], limit: EmbeddingModel["batchLimit"]): string[][] {
  const batches: string[][] = [];
  let bytes = 0;
  for (const text of texts) {
    const size = Buffer.byteLength(text);
    const last = batches.at(-1);
    if (last && last.length < limit.texts && bytes + size <= limit.bytes) {
      last.push(text);
      bytes += size;
    } else {
      batches.push([text]);
      bytes = size;
    }
  }
  return batches;
}
