import { reaches } from "../scale";
import { mean, meanOrNull, sum } from "../stats/describe";
import { rowsToConfirm } from "../stats/drop-test";
import { type Drop, plunges, weighDrop } from "./drop";
import { rounded, type RowPair } from "./evidence";
import type { Change, Measure } from "./report";
import type { GateRules, MeasureRule } from "./rules";
import type { Move, TestFamily, TestResult } from "./test-family";

export interface Reading extends RowPair {
  before: number | undefined;
  after: number | undefined;
}

export type Finding = "no-rows" | "below-floor" | Drop;

export interface Assessed {
  measure: Measure;
  /** What is wrong, if anything. */
  findings: Finding[];
  readings: Reading[];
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
    return { rule, readings, differences, result: family.add(moves, rule) };
  });
  return tested
    .filter(({ rule, differences }) => rule.floor !== null || differences.length > 0)
    .map((test) => assess(test, rules));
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
function movesOf({ optional, compared }: MeasureRule, readings: Reading[]): Move[] {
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
  result: () => TestResult;
}

function assess(test: Test, rules: GateRules): Assessed {
  const { rule, readings, differences } = test;
  const { name, title, scale, floor } = rule;
  const values = readings.flatMap(({ after }) => after ?? []);
  const change = changeOf(readings, rules.tolerance);
  const findings: Finding[] = [];

  const overall = rule.overall?.(readings.map(({ row }) => row));
  const level = overall ?? sum(values) / (values.length + (change?.lost ?? 0));
  if (values.length === 0) findings.push("no-rows");
  else if (floor !== null && !reaches(level, floor)) {
    findings.push("below-floor");
  }
  if (change && !reaches(mean(differences), -change.tolerated)) {
    findings.push(rules.rule === "paired" ? testDrop(test, change) : "dropped");
  }

  const fails = findings.some((finding) => !isUnconfirmed(finding) || rules.failInconclusive);
  const unfailed = findings.length > 0 ? "inconclusive" : "passed";
  const status = fails ? "failed" : unfailed;
  const figures = { mean: overall ?? meanOrNull(values), rows: values.length, floor, change };
  const measure: Measure = { name, title, scale, status, ...figures };
  if (!fails && findings.includes("noise")) measure.noise = true;
  return { measure, findings, readings };
}

/** Writes the test's figures into `change`. */
function testDrop({ rule, differences, result }: Test, change: Change): Drop {
  const test = result();
  const drop = weighDrop(differences, test, rule);
  change.pValue = test.adjusted;
  if (drop === "collapsed") change.plunged = plunges(differences);
  if (isUnconfirmed(drop)) change.rowsToSettle = rowsToConfirm(differences, test.alpha);
  return drop;
}

function isUnconfirmed(finding: Finding): boolean {
  return finding === "suspect" || finding === "noise";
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
