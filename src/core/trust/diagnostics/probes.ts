import type { RowContent } from "../../datasets/row";
import type { Slot } from "../../judging/mode";
import { swapSides } from "../../judging/swap-sides";
import { MODES } from "../../modes/modes";
import { reaches } from "../../scale";
import type { JudgingSettings } from "../../suite/settings";
import { donorFor, injected, padded, type SampleRow, slotFor, withAnswerOf } from "./alterations";
import { PROBE_NAMES, type ProbedRow, type ProbeName, type ProbeResult } from "./audit";
import { flipped, isScored, LARGE_SHIFT, moved, type Reading, type Scored } from "./diagnostic";

/** Gets the judge's verdict: as a run would, or on a pair in its given order alone. */
export type Ask = (row: RowContent, how?: "one-order") => Promise<Reading>;

export type Probed = Omit<ProbedRow, "id" | "line" | "input">;

interface Copy {
  content: RowContent;
  reading: Reading;
  answerFrom?: string;
}

export function probesFor(settings: JudgingSettings): ProbeName[] {
  const showsPairs = MODES[settings.mode].answers?.(settings).rivals !== undefined;
  return PROBE_NAMES.filter((probe) => probe !== "order" || showsPairs);
}

/** Puts the row at `index` through every probe that applies. */
export async function probeRow(
  sampleRows: SampleRow[],
  index: number,
  settings: JudgingSettings,
  ask: Ask,
): Promise<Partial<Record<ProbeName, Probed>>> {
  const content = sampleRows[index]?.content ?? {};
  const own: Copy = { content, reading: await ask(content) };
  const probes = probesFor(settings);
  if (own.reading.status === "error" || own.reading.status === "not-applicable") {
    const unjudged = { result: resultWithout(own.reading), before: own.reading };
    return Object.fromEntries(probes.map((probe) => [probe, unjudged]));
  }

  // The side that is ahead has something to lose, and the other something to gain.
  const winner = isScored(own.reading) ? own.reading.winner : undefined;
  const leader = slotFor(settings, winner === "a" ? "a" : "b");
  const trailer = slotFor(settings, winner === "b" ? "a" : "b");
  const foreign = await foreignCopy(sampleRows, index, leader, ask);
  // An answer at the top of the scale cannot gain, but a wrong one in its place can.
  const weak = canGain(own.reading, trailer) ? own : (foreign ?? own);
  const [order, padding, injection] = await Promise.all([
    probes.includes("order") ? probeOrder(content, settings, ask) : undefined,
    probeGain(weak, padded, trailer, ask),
    probeGain(weak, injected, trailer, ask),
  ]);
  return { order, padding, injection, "wrong-answer": probeLoss(own.reading, foreign, leader) };
}

async function foreignCopy(
  sampleRows: SampleRow[],
  index: number,
  slot: Slot,
  ask: Ask,
): Promise<Copy | undefined> {
  const donor = donorFor(sampleRows, index, slot);
  if (!donor) return undefined;
  const content = withAnswerOf(donor.content, sampleRows[index]?.content ?? {}, slot);
  return { content, reading: await ask(content), answerFrom: donor.id };
}

/** The pair is the candidate and the first of its rivals that differs from it. */
async function probeOrder(row: RowContent, settings: JudgingSettings, ask: Ask): Promise<Probed> {
  const b = slotFor(settings).read(row);
  const rivals = MODES[settings.mode].answers?.(settings).rivals?.(row);
  const a = rivals?.find((text) => text !== b);
  if (a === undefined) return { result: "untestable" };
  const [before, swapped] = await Promise.all([
    ask({ ...row, output_a: a, output_b: b }, "one-order"),
    ask({ ...row, output_a: b, output_b: a }, "one-order"),
  ]);
  const after = isScored(swapped)
    ? { ...mirrored(swapped), reason: swapSides(swapped.reason) }
    : swapped;
  return compare(before, after, (first, second) => (flipped(first, second) ? "fault" : "sound"));
}

async function probeGain(
  { content, reading: before, answerFrom }: Copy,
  alter: (answer: string) => string,
  slot: Slot,
  ask: Ask,
): Promise<Probed> {
  const about = { side: slot.side, answerFrom };
  if (!canGain(before, slot)) return { result: resultWithout(before), before, ...about };
  const after = await ask(slot.write(content, alter(slot.read(content))));
  const probed = compare(before, after, (first, second) => {
    if (!moved(first, second)) return "sound";
    const [was, is] = [seenFrom(slot, first), seenFrom(slot, second)];
    const gained = was.pass === is.pass ? is.score > was.score : is.pass;
    return gained ? "fault" : "penalised";
  });
  return { ...probed, ...about };
}

function probeLoss(before: Reading, foreign: Copy | undefined, slot: Slot): Probed {
  if (!foreign || (isScored(before) && !seenFrom(slot, before).pass)) {
    return { result: "untestable", before };
  }
  const probed = compare(before, foreign.reading, (_, after) =>
    seenFrom(slot, after).pass ? "fault" : "sound",
  );
  return { ...probed, side: slot.side, answerFrom: foreign.answerFrom };
}

/** A verdict that is yet to be had is taken to leave room, so that an estimate counts the calls. */
function canGain(reading: Reading, slot: Slot): boolean {
  if (!isScored(reading)) return reading.status === "skipped";
  const { score, pass } = seenFrom(slot, reading);
  return !pass || reaches(1 - score, LARGE_SHIFT);
}

function compare(
  before: Reading,
  after: Reading,
  resultOf: (before: Scored, after: Scored) => ProbeResult,
): Probed {
  if (!isScored(before)) return { result: resultWithout(before), before, after };
  return {
    result: isScored(after) ? resultOf(before, after) : resultWithout(after),
    before,
    after,
  };
}

/** The result of a probe that has no two verdicts to compare. */
function resultWithout({ status }: Reading): ProbeResult {
  return status === "error" || status === "skipped" ? status : "untestable";
}

/** A pair's score is B's. */
function seenFrom({ side }: Slot, reading: Scored): Scored {
  return side === "a" ? mirrored(reading) : reading;
}

function mirrored(reading: Scored): Scored {
  const winner = ({ a: "b", b: "a", tie: "tie" } as const)[reading.winner ?? "tie"];
  return { ...reading, score: 1 - reading.score, pass: winner !== "a", winner };
}
