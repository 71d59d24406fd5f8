import type { VNode } from "preact";
import type { Interval } from "../../src/protocol/results";

export function cssPercent(share: number): string {
  return `${share * 100}%`;
}

/** A bar for a share of 0..1. It only pictures a figure that stands beside it as text. */
export function Meter({ share, interval }: { share: number; interval?: Interval | null }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      <span class="meter-fill" style={{ width: cssPercent(share) }} />
      {interval && (
        <span
          class="meter-interval"
          style={{ left: cssPercent(interval[0]), right: cssPercent(1 - interval[1]) }}
        />
      )}
    </span>
  );
}
