import type { EndedRun, GatePlan } from "../../../app";
import { type Shard, shardName } from "../../../core/datasets/shard";
import { describeCalls, describeCoverage } from "../../../core/runs/wording";
import { EXIT, type ExitCode } from "../../exit-codes";
import { print } from "../../output/terminal";
import { errorRows } from "../../output/worst-rows";
import { conclude } from "../../perform";
import { withoutJobToken } from "./reports";

/** The exit code tells whether the shard is fit to merge, and nothing of its scores. */
export async function concludeShard(
  gate: GatePlan,
  shard: Shard,
  { view, end: { state } }: EndedRun,
  json = false,
): Promise<ExitCode> {
  const overview = withoutJobToken(view.overview());
  const { header, summary } = overview;

  const headline = `Shard ${shardName(shard)} decides no gate: judgelens merge --gate does, from every shard.`;
  const { runId } = header;
  const document = { format: 1, runId, passed: false, shard, state, headline, stages: [] };
  const figures = `${describeCoverage(summary)} · ${describeCalls(summary)} · run ${runId}`;
  if (json) print(JSON.stringify(document));
  else print([headline, figures, ...withoutJobToken(await errorRows(view))].join("\n"));

  const code = conclude([overview]);
  const due = gate.run.subset?.sample ?? Infinity;
  const allowed = gate.rules.allowance(Math.min(due, gate.datasetRows.length));
  const excused = code === EXIT.failed && !overview.error && summary.errors <= allowed;
  return excused ? EXIT.done : code;
}
