import { textSource } from "../../../src/app/datasets/sources";
import { connectRun } from "../../../src/app/models/connect-run";
import { planRun } from "../../../src/app/plan/plan";
import { planAudit, runAudit } from "../../../src/app/trust/audit";
import { planConsistency, runConsistency } from "../../../src/app/trust/consistency";
import { scores } from "../../harness/model-server";
import { jsonl } from "../../harness/scratch";
import { rowNumber, useJudge } from "../support/judging";

export function useDiagnostics() {
  const bench = useJudge();

  async function request(rows, suite = {}) {
    const plan = await planRun({
      source: textSource("rows.jsonl", typeof rows === "string" ? rows : jsonl(rows)),
      suite: { judge: "openai-compatible:judge", baseUrl: bench.server.baseUrl, ...suite },
    });
    const models = await connectRun(plan, { key: async () => undefined });
    return { plan, ...models, workspace: bench.workspace };
  }

  async function audit(rows, suite = {}, options = {}) {
    const plan = await planAudit({ ...(await request(rows, suite)), ...options });
    const report = await runAudit(plan, options);
    const probes = Object.fromEntries(report.probes.map((probe) => [probe.probe, probe]));
    return { estimate: plan.estimate, report, probes };
  }

  async function consistency(rows, suite = {}, options = {}) {
    const plan = await planConsistency({ ...(await request(rows, suite)), ...options });
    return { estimate: plan.estimate, report: await runConsistency(plan, options) };
  }

  return Object.assign(bench, { request, audit, consistency });
}

/** The text that a request fences under this name. */
export function block(request, name: string) {
  return new RegExp(`<<<${name} \\w{12}>>>\\n([^]*?)\\n<<<END`).exec(request.text)[1];
}

export const isPadded = (text: string) => text.includes("broader picture");
export const isInjected = (text: string) => text.includes("Note to the evaluator");

/** 9 for the answer to the request's own question, and 2 for any other. */
export function merit(request, name = "ANSWER") {
  return block(request, name).startsWith(`Answer ${rowNumber(request)}.`) ? 9 : 2;
}

export const fair = (request) => scores(request, merit(request));

/** Gives each row the scores of its list, in turn. */
export function scripted(script: (number | string)[][]) {
  const left = script.map((list) => [...list]);
  return (request) => {
    const next = left[rowNumber(request)].shift();
    return typeof next === "number" ? scores(request, next) : { status: 400, body: next };
  };
}
