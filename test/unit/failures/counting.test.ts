import assert from "node:assert/strict";
import type { FailedRow } from "../../../src/core/failures/failed-row";
import { groupRows } from "../../../src/core/failures/groups";
import { EMPTY_BOOK, withEdit, withNamedModes } from "../../../src/core/failures/modes";
import { inBatches, reasonsToSort } from "../../../src/core/failures/sample";
import { withStatement } from "../../../src/core/failures/statement";
import { MODES, type ModeName } from "../../../src/core/modes/modes";
import { parseSuite } from "../../../src/core/suite/parse-suite";
import { resolveSettings } from "../../../src/core/suite/resolve";
import { describeCount } from "../../../src/core/view-models/failures";

const BOOK = withNamedModes(EMPTY_BOOK, [
  { name: "common", definition: "One." },
  { name: "rare", definition: "Two." },
]);
const [COMMON, RARE] = BOOK.modes.map(({ id }) => id);

describe("counting 10,000 failures", () => {
  // The first 6,000 have one reason, which sorts them all at once. The others all differ.
  const rows: FailedRow[] = Array.from({ length: 10_000 }, (_, n) => ({
    id: `row ${n}`,
    reason: { key: n < 6000 ? "same" : `${n}`, text: n < 9000 ? COMMON : RARE },
  }));
  const due = reasonsToSort([rows], BOOK, false);
  const book = { ...BOOK, reasons: Object.fromEntries(due.map(({ key, text }) => [key, text])) };

  it("takes 20 requests, and more only when asked", () => {
    assert.equal(inBatches(due).length, 20);
    assert.equal(reasonsToSort([rows], book, false).length, 0);
    assert.equal(reasonsToSort([rows], book, true).length, 400);
  });

  it("estimates from the random sample alone, and never calls that a count", () => {
    const { groups, unsorted } = groupRows(rows, book, book.modes);
    assert.equal(unsorted.length, 4000 - 399);
    for (const [index, truth] of [9000, 1000, 0].entries()) {
      const [low, high] = groups[index].estimate!.interval;
      assert.ok(low <= truth && truth <= high && high - low < 500, `${truth}: ${low} to ${high}`);
      assert.match(describeCount(groups[index]), /^about /);
    }
  });

  it("gives no estimate from a sample that was cut short", () => {
    const { groups } = groupRows(rows, { ...BOOK, reasons: { same: COMMON } }, BOOK.modes);
    assert.deepEqual(groups.map(describeCount), ["at least 6,000", "not known", "not known"]);
  });
});

describe("editing failure modes", () => {
  it("refuses a name that is taken, unknown or empty", () => {
    const edit = (rename: string, to: string) => () => withEdit(BOOK, BOOK.modes, { rename, to });
    assert.throws(edit("rare", " Common"), /Another group is called "Common"/);
    assert.throws(edit("rare", "other"), /Another group/);
    assert.throws(edit("rare", " "), /1 to 60 characters/);
    assert.throws(edit("odd", "even"), /The modes are "common", "rare"/);
  });
});

describe("making a failure mode a statement", () => {
  const settingsOf = (text: string, mode: ModeName) =>
    resolveSettings({ suite: parseSuite(text).suite }, MODES[mode]).settings;
  const add = (text: string, mode: ModeName) =>
    withStatement(text, settingsOf(text, mode), { name: "is rude", statement: "Is: polite" }).text;

  it("adds to a rubric, and keeps its comments", () => {
    const text = "rubric:\n  - Is short # for phones\n";
    assert.equal(add(text, "rubric"), `${text}  - "Is: polite"\n`);
    assert.throws(() => add(add(text, "rubric"), "rubric"), /already/);
  });

  it("keeps the criteria that were judged, also those that the suite left unsaid", () => {
    for (const mode of ["pointwise", "reference", "rag", "agent", "conversation"] as const) {
      for (const text of ["", "criteria: [tone]\n"]) {
        const { criteria } = settingsOf(add(text, mode), mode);
        assert.deepEqual(criteria.slice(0, -1), settingsOf(text, mode).criteria);
        const { name, description, scale } = criteria.at(-1)!;
        assert.deepEqual([name, description, scale.binary], ["avoids-is-rude", "Is: polite", true]);
      }
    }
  });

  it("refuses where answers are compared", () => {
    assert.throws(() => add("", "pairwise"), /pairwise mode compares several/);
  });
});
