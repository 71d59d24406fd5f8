import { NO_JUDGE } from "../models/model";
import { type Evidence, pairWithBaseline, type RowPair } from "./evidence";
import { type Findings, stageOf } from "./findings";
import {
  absentRows,
  describeAllowance,
  describeCut,
  describeLosses,
  distinct,
  dueRows,
  type Loss,
  unscoredRows,
} from "./losses";
import { type Stage, STAGE_NAMES, type StageName } from "./report";
import { planStages, type StagePlan } from "./stages";
import { TestFamily } from "./test-family";

interface Walk {
  pairs: RowPair[];
  plans: Record<StageName, StagePlan>;
  stages: Stage[];
  /** Those found by the last stage that was reached. */
  losses: Loss[];
  allowed: number;
}

/** Takes the stages in turn, up to the first that fails. Missing rows fail the first that applies. */
export function walk(evidence: Evidence, names: readonly StageName[]): Walk {
  const { rules, run, tournament } = evidence;
  const pairs = pairWithBaseline(evidence);
  const plans = planStages(evidence, pairs);
  const applying = STAGE_NAMES.filter((name) => plans[name].skipped === undefined);
  const allowed = rules.allowance(dueRows(evidence).length);
  const unjudged = run.header.settings.judge.model === NO_JUDGE;
  let losses = distinct([...absentRows(evidence), ...(unjudged ? unscoredRows(pairs) : [])]);
  const cut = describeCut(run);
  const family = new TestFamily();

  function examine(name: StageName): Findings {
    const plan = plans[name];
    // With every row gone, no stage may seem to apply.
    const isLastResort = applying.length === 0 && (cut !== undefined || losses.length > allowed);
    if (plan.skipped && !isLastResort) return { status: "skipped", reasons: [plan.skipped] };
    const runId = name === "tournament" ? tournament?.header.runId : undefined;
    const doomed = cut !== undefined || losses.length > allowed;
    if (plan.fault && !doomed) return { status: "failed", reasons: [plan.fault], runId };

    // A stage that was never run has not lost its own rows.
    const isUnrun = plan.fault ?? losses.length > allowed;
    if (!isUnrun) losses = distinct([...losses, ...plan.losses]);
    const cutsThis =
      name === "judge" ||
      !applying.includes("judge") ||
      losses.some(({ cause }) => cause === "unreached");
    if (losses.length > allowed || (cut && cutsThis)) {
      return { ...lossFindings(losses, allowed, cut), runId };
    }
    const later = applying.slice(applying.indexOf(name) + 1);
    family.pending = later.flatMap((next) => plans[next].tests);
    const lost = new Set(losses.map(({ id }) => id));
    const kept = plan.pairs.filter(({ row }) => !lost.has(row.id));
    return { ...plan.examine(kept, family), runId };
  }

  const stages: Stage[] = [];
  for (const name of names) {
    const failed = stages.find(({ status }) => status === "failed");
    const why = failed && `Not run, as the ${failed.name} stage failed.`;
    const skipped = why && (plans[name].skipped ?? why);
    stages.push(stageOf(name, skipped ? { status: "skipped", reasons: [skipped] } : examine(name)));
  }
  return { pairs, plans, stages, losses, allowed };
}

function lossFindings(losses: Loss[], allowed: number, cut: string | undefined): Findings {
  const notes = losses.length > allowed ? [`${describeAllowance(allowed)}.`] : [];
  if (losses.some(({ cause }) => cause === "deleted")) {
    notes.push("If rows were deleted or their inputs edited on purpose, set the baseline again.");
  }
  const reasons = [cut ?? [], describeLosses(losses)].flat();
  return { status: "failed", reasons, notes, rows: losses };
}
