import assert from "node:assert/strict";
import {
  agreementChange,
  type PairedAgreement,
} from "../../src/core/trust/calibration/agreement-change";

const times = (count: number, row: PairedAgreement): PairedAgreement[] =>
  Array.from({ length: count }, () => row);
const right = (count: number) => times(count, { before: true, after: true });
const fixed = (count: number, group?: string) =>
  times(count, { before: false, after: true, group });
const broken = (count: number) => times(count, { before: true, after: false });

describe("the change in agreement with labels", () => {
  it("needs six fixes and no break, as 2 / 2^6 is the first chance below 5%", () => {
    assert.equal(agreementChange([...right(25), ...fixed(5)]).verdict, "inconclusive");
    assert.equal(agreementChange([...right(24), ...fixed(6)]).verdict, "better");
    assert.equal(agreementChange([...right(24), ...broken(6)]).verdict, "worse");
  });

  it("gives Bonett and Price's interval", () => {
    const { delta, interval } = agreementChange([...right(70), ...fixed(24), ...broken(6)]);
    const [up, down] = [25 / 102, 7 / 102];
    const reach = 1.959964 * Math.sqrt((up + down - (up - down) ** 2) / 102);
    assert.equal(delta, 0.18);
    assert.ok(Math.abs((interval?.[0] ?? 0) - (up - down - reach)) < 1e-5);
    assert.ok(Math.abs((interval?.[1] ?? 0) - (up - down + reach)) < 1e-5);
  });

  it("claims no certainty where nothing moved", () => {
    const [low = 0, high = 0] = agreementChange(right(20)).interval ?? [];
    assert.ok(low < -0.1 && high > 0.1);
  });

  it("counts rows that share an input as one piece of evidence", () => {
    const rows = [...right(20), ...fixed(5, "one"), ...fixed(5, "two")];
    assert.equal(agreementChange(rows).verdict, "inconclusive");
  });

  it("never names a winner thanks to missing verdicts", () => {
    const lost = times(4, { before: true, after: undefined });
    const change = agreementChange([...right(20), ...fixed(6), ...lost]);
    assert.deepEqual([change.verdict, change.rows, change.missing], ["inconclusive", 26, 4]);
    assert.equal(agreementChange([...right(5), ...lost, ...lost]).verdict, "inconclusive");
    const unknown = times(10, { before: undefined, after: true });
    assert.equal(agreementChange([...right(5), ...unknown]).verdict, "inconclusive");
    assert.equal(agreementChange(lost).interval, null);
  });
});
