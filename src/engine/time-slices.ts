import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** Lets other work run now and then: the editor's thread is shared, and a cancel must be heard. */
export async function* inTimeSlices<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
): AsyncGenerator<Item> {
  let sliceEnd = performance.now() + SLICE_MS;
  for await (const item of items) {
    yield item;
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  }
}
