import assert from "node:assert/strict";
import { JudgeDiagnostics } from "../../../src/extension/diagnostics/judge-diagnostics";

describe("an offer of a diagnostic that is left waiting", () => {
  let basis: string;
  let started: string[];
  let diagnostics: JudgeDiagnostics;

  beforeEach(async () => {
    [basis, started] = ["first", []];
    diagnostics = new JudgeDiagnostics(() => undefined);
    await diagnostics.offer("audit", async () => {
      const own = basis;
      const task = { start: async () => started.push(own) && { kind: "audit" } } as never;
      return { task, basis, terms: { rows: 1, available: 1, offer: `It asks the ${own}.` } };
    });
  });

  it("starts once, however often it is accepted", async () => {
    await Promise.all([diagnostics.start(), diagnostics.start()]);
    assert.deepEqual([started, diagnostics.activity], [["first"], undefined]);
  });

  it("is made again after a change, and spends nothing until that is accepted", async () => {
    basis = "second";
    await diagnostics.start();
    assert.match(JSON.stringify(diagnostics.activity), /nothing was started\. It asks the second/);
    await diagnostics.start();
    assert.deepEqual(started, ["second"]);
  });

  it("can be stopped while it is planned again", async () => {
    const starting = diagnostics.start();
    diagnostics.stop();
    await starting;
    assert.deepEqual(started, []);
  });
});
