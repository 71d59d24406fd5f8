import { planRun } from "../../../src/app/plan/plan";
import { prepare } from "../../../src/app/prepare";
import { scores } from "../../harness/model-server";
import { rowNumber, useJudge } from "../support/judging";

export function useDiagnostics() {
  const bench = useJudge();

  const plan = (rows, suite = {}) => planRun(bench.request(rows, suite));

  async function perform(
    kind,
    rows,
    suite,
    { signal = undefined, onProgress = undefined, ...options },
  ) {
    const task = await prepare({ kind, ...bench.request(rows, suite), ...options });
    const estimate = await task.estimate();
    const onEvent = ({ type, progress }) => type === "progress" && onProgress?.(progress);
    return { estimate, report: await task.start({ signal, onEvent }) };
  }

  async function audit(rows, suite = {}, options = {}) {
    const { estimate, report } = await perform("audit", rows, suite, options);
    const probes = Object.fromEntries(report.probes.map((probe) => [probe.probe, probe]));
    return { estimate, report, probes };
  }

  const consistency = (rows, suite = {}, options = {}) =>
    perform("consistency", rows, suite, options);

  return Object.assign(bench, { plan, audit, consistency });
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
