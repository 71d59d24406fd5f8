import { limiterFor } from "../../../engine/calls/limits/limiter";
import { Batcher } from "../../../store/postgres/batcher";
import type { Queries } from "../../../store/postgres/queries";
import { readPauses, sharePause } from "../../../store/postgres/shared-pauses";

/** Tells other processes of the pauses that a server asks of this one, and sits out theirs. */
export class Pauses {
  constructor(
    private readonly queries: Queries,
    private readonly endpoints: string[],
    onFault: (error: unknown) => void,
  ) {
    for (const endpoint of endpoints) {
      const ends = new Batcher<number>(Infinity, (times) =>
        sharePause(queries, endpoint, Math.max(...times) - performance.now()).catch(onFault),
      );
      limiterFor(endpoint).onPause = (ms) => void ends.add(performance.now() + ms);
    }
  }

  async catchUp(): Promise<void> {
    for (const { endpoint, ms } of await readPauses(this.queries, this.endpoints)) {
      limiterFor(endpoint).holdFor(ms);
    }
  }

  close(): void {
    for (const endpoint of this.endpoints) limiterFor(endpoint).onPause = undefined;
  }
}
