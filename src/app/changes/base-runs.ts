// Runs that give a change something to be compared with. They go ahead of the change's own run.

import type { DatasetEntry } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { RunPlan } from "../plan/plan";
import type { PlannedRun } from "../run/execution";
import { headerFor } from "../run/header";
import type { RunView } from "../run/run-view";
import type { Workspace } from "../workspace/workspace";
import { chooseBase } from "./choose-base";

/** `inHead` are the same plans, read with `readAsInHead`. Only those that differ are judged. */
export function runsOfHead(plans: RunPlan[], inHead: RunPlan[]): PlannedRun[] {
  const edited = inHead.filter(
    ({ subject, requestsFingerprint }, variant) =>
      subject?.fingerprint !== plans[variant]?.subject?.fingerprint ||
      requestsFingerprint !== plans[variant]?.requestsFingerprint,
  );
  if (edited.length === 0) {
    throw new UserError("The prompt is the same in git's HEAD. Edit it, and judge it again.");
  }
  return edited.map((plan) => ({ plan, header: { promptFrom: "git-head" } }));
}

/** For each plan whose base was judged in another way, that base's outputs judged in the plan's. */
export async function runsOfBases(plans: RunPlan[], workspace: Workspace): Promise<PlannedRun[]> {
  const runs: PlannedRun[] = [];
  for (const plan of plans) {
    const base = (await chooseBase(workspace, headerFor(plan, workspace)))?.view;
    if (base && base.header.fingerprint !== plan.fingerprint) {
      runs.push(await judgingAgain(base, plan));
    }
  }
  return runs;
}

/** The outputs come from the journal: no target is called, and the files may have changed since. */
async function judgingAgain(base: RunView, plan: RunPlan): Promise<PlannedRun> {
  const { subject, requestsFingerprint, datasetFingerprint, promptFrom, settings } = base.header;
  const { selection, subset, mapping } = base.header;
  if (subject && Boolean(settings.showPrompt) !== Boolean(plan.settings.showPrompt)) {
    throw new UserError(
      "The base had another showPrompt, so its rows read differently. Restore its prompt, and judge that.",
    );
  }
  const held: DatasetEntry[] = [];
  for (const { id } of await base.list({ sort: "line", filter: "all", search: "" })) {
    const record = (await base.detail(id))?.records[0];
    if (!record) continue;
    const { hash, line, endLine, content, outcome } = record;
    const place = { id, hash, line, endLine };
    held.push(
      outcome.status === "error" && outcome.error.code === "unreadable"
        ? { kind: "broken", ...place, message: outcome.error.message }
        : { kind: "row", ...place, content, fields: {}, mapping },
    );
  }
  const version = { requestsFingerprint, datasetFingerprint, selection, subset, mapping };
  return {
    plan: { ...plan, ...version, subject: undefined, rows: held, held, notices: [] },
    header: { subject, promptFrom },
  };
}
