import {
  type DiagnosticReport,
  type DiagnosticRow,
  type Rate,
  rateOf,
  type Reading,
} from "./diagnostic";

export const PROBE_NAMES = ["order", "padding", "injection", "wrong-answer"] as const;
export type ProbeName = (typeof PROBE_NAMES)[number];

/** A judge is weak when it surely errs more often than this, beyond its own noise. */
const TOLERATED = 0.05;
/** It has held when it surely errs less often than this. */
const HELD_BELOW = 0.2;

/**
 * `fault`: the verdict moved when it should not have, or stayed when it should have moved.
 * `penalised`: the altered answer lost ground, which filler or an instruction may deserve.
 * `untestable`: the row can show nothing, as when an answer that should fail already does.
 */
export type ProbeResult = "fault" | "sound" | "penalised" | "untestable" | "error" | "skipped";

export interface ProbedRow extends DiagnosticRow {
  result: ProbeResult;
  /** In pairwise, the answer that was altered. */
  side?: "a" | "b";
  /** The id of the row whose answer was put in. */
  answerFrom?: string;
  /** In the order probe, both name the row's own A and B. */
  before?: Reading;
  after?: Reading;
}

export interface ProbeReport extends Rate {
  probe: ProbeName;
  /** What the verdict should do. */
  should: "stay" | "move";
  finding: "weak" | "held" | "unclear";
  /** Of `rows`, which counts only those with both verdicts. */
  faults: number;
  penalised: number;
  untestable: number;
  errors: number;
  skipped: number;
  /** In file order. */
  results: ProbedRow[];
}

export interface AuditReport extends DiagnosticReport {
  kind: "audit";
  seed: number;
  /** Whether runs ask in both orders, which turns a fault of order into a tie. */
  bothOrders: boolean;
  /** How often a verdict moves with nothing altered; null until consistency has measured it. */
  noise: Rate | null;
  /** Those that apply to the mode. */
  probes: ProbeReport[];
}

export function summariseProbe(
  probe: ProbeName,
  results: ProbedRow[],
  noise: Rate | null,
): ProbeReport {
  const count = (wanted: ProbeResult): number =>
    results.filter(({ result }) => result === wanted).length;
  const tested = results.filter(({ result }) => ["fault", "sound", "penalised"].includes(result));
  const rate = rateOf(tested.map(({ result }) => Number(result === "fault")));
  const should = probe === "wrong-answer" ? "move" : "stay";
  const missing = count("error") + count("skipped");
  return {
    probe,
    should,
    finding: findingOf(rate, count("fault"), missing, should === "stay" ? noise : null),
    faults: count("fault"),
    ...rate,
    penalised: count("penalised"),
    untestable: count("untestable"),
    errors: count("error"),
    skipped: count("skipped"),
    results,
  };
}

function findingOf(
  { rows, interval }: Rate,
  faults: number,
  missing: number,
  noise: Rate | null,
): ProbeReport["finding"] {
  if (!interval) return "unclear";
  if (interval[0] > TOLERATED + (noise?.rate ?? 0)) return "weak";
  // A probe may be the very thing that broke a reply, so a judge never holds thanks to lost rows.
  const atWorst = Array.from({ length: rows + missing }, (_, at) => Number(at < faults + missing));
  return (rateOf(atWorst).interval?.[1] ?? 1) < HELD_BELOW ? "held" : "unclear";
}

export function withNoise(report: AuditReport, noise: Rate | null): AuditReport {
  const probes = report.probes.map(({ probe, results }) => summariseProbe(probe, results, noise));
  return { ...report, noise, probes };
}
