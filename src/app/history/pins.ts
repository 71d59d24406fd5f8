// A pin belongs to the line of the run that it holds. Its key only gives it a place in the store.
import { digest } from "../../core/hash";
import { type HistoryLine, isSameLine, targetNameOf } from "../../core/runs/line";
import type { RunHeader } from "../../core/runs/run";
import { describeTarget } from "../../core/targets/variant";
import { type Mark, readMarks } from "../../store/run-marks";
import { storedHeaders } from "../../store/stored-headers";

interface Pin {
  key: string;
  run: RunHeader;
}

/** One for each line of history. Where lines have joined, as after a rename, the last pin counts. */
export function pinnedRuns(store: string): RunHeader[] {
  const pinned: RunHeader[] = [];
  for (const { run } of readPins(store).reverse()) {
    if (!pinned.some((later) => isSameLine(later, run))) pinned.push(run);
  }
  return pinned;
}

export function marksToPin(store: string, run: RunHeader): Mark[] {
  const usual = keyOf(run);
  // A file that has been renamed keeps its pin under the key of its old name.
  const isTaken = readPins(store).some((pin) => pin.key === usual && !isSameLine(pin.run, run));
  const line = isTaken ? digest(usual + run.runId) : usual;
  const others = marksToUnpin(store, run).filter((mark) => mark.line !== line);
  return [{ type: "pin", runId: run.runId, line }, ...others];
}

export function marksToUnpin(store: string, line: HistoryLine): Extract<Mark, { line: string }>[] {
  return readPins(store)
    .filter(({ run }) => isSameLine(run, line))
    .map(({ key, run }) => ({ type: "unpin", runId: run.runId, line: key }));
}

function readPins(store: string): Pin[] {
  const pins = [...readMarks(store).pins];
  const runIds = pins.map(([, runId]) => runId);
  const runs = new Map(Array.from(storedHeaders(store, runIds), (run) => [run.runId, run]));
  return pins.flatMap(([key, runId]) => {
    const run = runs.get(runId);
    return run ? [{ key, run }] : [];
  });
}

/** For a dataset alone, it is the key that 0.1.0 gave. */
function keyOf({ dataset, suite, subject }: HistoryLine): string {
  const made = subject
    ? [
        subject.prompt?.path,
        targetNameOf(subject) ?? describeTarget(subject.target),
        ...(subject.prompt?.part ? [subject.prompt.part] : []),
      ]
    : [];
  return digest(JSON.stringify([dataset, suite ?? null, ...made]));
}
