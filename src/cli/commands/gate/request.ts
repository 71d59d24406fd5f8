import { type GateRequest, isFolder } from "../../../app";
import type { RunFlags } from "../../flags/run-flags";
import { requestFor, reviewPlans } from "../../request";
import type { GateReportFlags } from "./reports";

export interface GateFlags extends RunFlags, GateReportFlags {
  allowMissing?: number | string;
  requireBaseline?: boolean;
}

export async function gateRequestFor(file: string, flags: GateFlags): Promise<GateRequest> {
  const request = await requestFor(file, flags);
  const { allowMissing, requireBaseline } = flags;
  return {
    ...request,
    overrides: { ...request.overrides, gate: allowMissing === undefined ? {} : { allowMissing } },
    requireBaseline,
    // The report itself says whether the heuristic judged.
    onPlan: (plans) => reviewPlans(plans, flags, { namesHeuristic: false }),
  };
}

/** The file, if the command names exactly one and no folder. */
export function loneFile([file, ...others]: string[]): string | undefined {
  return file === undefined || others.length > 0 || isFolder(file) ? undefined : file;
}
