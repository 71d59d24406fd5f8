import type { Timing } from "./probed-editor";

/** Prints figures as they come, and remembers whether all met their targets. */
export class Report {
  met = true;

  add(name: string, { ms, cpuMs }: Timing, targetMs?: number): void {
    const missed = targetMs !== undefined && ms > targetMs;
    this.met &&= !missed;
    const notes = [
      cpuMs === undefined ? "" : `(CPU ${cpuMs.toFixed(0)} ms)`,
      targetMs === undefined ? "" : `target ${targetMs} ms: ${missed ? "MISSED" : "met"}`,
    ];
    const figure = `${name.padEnd(44)}${ms.toFixed(0).padStart(6)} ms`;
    console.log(`  ${[figure, ...notes.filter(Boolean)].join("  ")}`);
  }
}
