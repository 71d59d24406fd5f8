import type * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import { logFailure } from "../messages";
import type { GateBasis } from "./gate-basis";

/** It polls, as the editor's file watchers see nothing outside the workspace. */
const POLL_INTERVAL_MS = 700;

/** Keeps each dataset's last gate result marked with what has changed since. */
export class StaleGates implements vscode.Disposable {
  private readonly timers = new Map<string, NodeJS.Timeout>();

  /** Follows the result that the dataset has now, until another takes its place. */
  follow(dataset: Dataset, basis: GateBasis): void {
    const [key, runId] = [dataset.uri.toString(), dataset.gate?.runId];
    async function look(): Promise<void> {
      const changed = await basis.changed();
      const { gate } = dataset;
      if (gate?.runId !== runId || gate?.shown.kind !== "gate") return clearInterval(timer);
      if (gate.shown.changed.join() === changed.join()) return;
      dataset.gate = { ...gate, shown: { ...gate.shown, changed } };
      dataset.changed();
    }
    const timer = setInterval(() => void look().catch(logFailure), POLL_INTERVAL_MS);
    clearInterval(this.timers.get(key));
    this.timers.set(key, timer);
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearInterval(timer);
  }
}
