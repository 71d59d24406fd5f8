import { reaches } from "../scale";
import { mean, meanOrNull, sum } from "../stats/describe";
import { dropPValue, holm, rowsToConfirm } from "../stats/drop-test";
import { rounded, type RowPair } from "./evidence";
import type { Change, Measure } from "./report";
import { GATE_ALPHA, type GateRules, type MeasureRule } from "./rules";

export interface Reading extends RowPair {
  before: number | undefined;
  after: number | undefined;
}

export type Finding = "no-rows" | "below-floor" | "dropped" | "unconfirmed";

export interface Assessed {
  measure: Measure;
  /** What is wrong, if anything. */
  findings: Finding[];
  readings: Reading[];
}

/** The tests of one gate, among which Holm's correction shares the chance of a false alarm. */
export class TestFamily {
  /** By the pattern of the moves: measures that move in step are one test, and count once. */
  private readonly pValues = new Map<string, number>();

  /** Tests of later stages, which count as if they had found nothing. */
  pending = 0;

  get size(): number {
    return Math.max(1, this.pValues.size + this.pending);
  }

  /** Gives a way to read the adjusted p-value, once the stage has added all its tests. */
  add(moves: { id: string; difference: number }[]): () => number {
    const moved = moves.filter(({ difference }) => difference !== 0);
    if (moved.length === 0) return () => 1;
    const largest = moved.reduce((most, { difference }) => Math.max(most, Math.abs(difference)), 0);
    const pattern = moved.map(({ id, difference }) => `${id} ${rounded(difference / largest)}`);
    const key = pattern.join("\n");
    if (!this.pValues.has(key)) {
      this.pValues.set(key, dropPValue(moved.map(({ difference }) => difference)));
    }
    return () => {
      const all = [...this.pValues.values(), ...new Array<number>(this.pending).fill(1)];
      return holm(all)[[...this.pValues.keys()].indexOf(key)] ?? 1;
    };
  }
}

/** Holds each measure against its floor and the baseline. One with neither is left out. */
export function assessMeasures(
  measures: MeasureRule[],
  pairs: RowPair[],
  rules: GateRules,
  family: TestFamily,
): Assessed[] {
  const tested = measures.map((rule) => {
    const readings = readingsOf(rule, pairs);
    const moves = movesOf(rule, readings);
    const differences = moves.map(({ difference }) => difference);
    return { rule, readings, differences, pValue: family.add(moves) };
  });
  return tested
    .filter(({ rule, differences }) => rule.floor !== null || differences.length > 0)
    .map((test) => assess(test, rules, family.size));
}

function readingsOf({ valueOf, compared }: MeasureRule, pairs: RowPair[]): Reading[] {
  return pairs.map(({ row, old }) => ({
    row,
    old,
    before: old && compared ? valueOf(old) : undefined,
    after: valueOf(row),
  }));
}

/**
 * A criterion that no longer applies to a row must not hide a drop, so its absence counts as the
 * worst score. It does so on both sides, or chance alone would look like a drop.
 */
function movesOf(
  { optional, compared }: MeasureRule,
  readings: Reading[],
): { id: string; difference: number }[] {
  return readings.flatMap(({ row, old, before, after }) => {
    const sides = Number(before !== undefined) + Number(after !== undefined);
    const padded = optional && compared && old?.score !== undefined && row.score !== null;
    if (sides < (padded ? 1 : 2)) return [];
    return { id: row.id, difference: rounded(after ?? 0) - (before ?? 0) };
  });
}

interface Test {
  rule: MeasureRule;
  readings: Reading[];
  differences: number[];
  pValue: () => number;
}

function assess(test: Test, rules: GateRules, tests: number): Assessed {
  const { rule, readings, differences } = test;
  const { name, title, scale, floor } = rule;
  const values = readings.flatMap(({ after }) => after ?? []);
  const change = changeOf(readings, rules.tolerance);
  const findings: Finding[] = [];

  if (values.length === 0) findings.push("no-rows");
  else if (floor !== null && !reaches(sum(values) / (values.length + (change?.lost ?? 0)), floor)) {
    findings.push("below-floor");
  }
  if (change && !reaches(mean(differences), -change.tolerated)) {
    if (rules.rule === "paired") change.pValue = test.pValue();
    const confirmed = (change.pValue ?? 0) <= GATE_ALPHA;
    if (!confirmed) change.rowsToSettle = rowsToConfirm(differences, GATE_ALPHA / tests);
    findings.push(confirmed ? "dropped" : "unconfirmed");
  }

  const fails = findings.some((finding) => finding !== "unconfirmed" || rules.failInconclusive);
  const unfailed = findings.length > 0 ? "inconclusive" : "passed";
  const status = fails ? "failed" : unfailed;
  const figures = { mean: meanOrNull(values), rows: values.length, floor, change };
  return { measure: { name, title, scale, status, ...figures }, findings, readings };
}

function changeOf(readings: Reading[], tolerance: number): Change | null {
  const known = readings.filter(({ before }) => before !== undefined);
  const paired = known.filter(({ after }) => after !== undefined);
  if (paired.length === 0) return null;
  const before = mean(paired.flatMap((reading) => reading.before ?? []));
  return {
    paired: paired.length,
    before,
    after: mean(paired.flatMap(({ after }) => after ?? []).map(rounded)),
    lost: known.length - paired.length,
    tolerated: Math.abs(before) * tolerance,
    pValue: null,
    rowsToSettle: null,
  };
}
