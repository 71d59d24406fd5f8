import type { VNode } from "preact";

export function CheckCounts(): VNode | null {
  return null;
}
