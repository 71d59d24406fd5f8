// Compares judges on the labels of one run's outputs, from the picker to the edited suite.
import type { Connection, RunView } from "../../app";
import { UserError } from "../../core/errors";
import { lineOf } from "../../core/runs/line";
import { plural } from "../../core/runs/wording";
import type { JudgeEntry } from "../../core/trust/judges/candidates";
import { judgesView } from "../../core/view-models/judges";
import type { ShownJudgeComparison } from "../../protocol/judges";
import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine } from "../documents";
import { Declined } from "../faults";
import type { Keys } from "../judging/keys";
import { requireTrust } from "../judging/prepare";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import type { Services } from "../services";
import { rememberedJudge } from "../settings";
import { keepInSuite, rewriteSuite } from "../suites/create-suite";
import { basisOfPlan, offerTask } from "../tasks/offer-task";
import { type Basis, isOfRun } from "../teaching/findings";
import { pickJudges } from "./pick-judges";

/** Asks which judges to try, and has the panel show the cost. */
export async function offerComparison(dataset: Dataset, view: RunView, keys: Keys): Promise<void> {
  requireTrust();
  if (dataset.tasks.isRunning)
    return showInfo("The judge is being tested already. Wait for that, or stop it.");
  const { suite } = await dataset.link.locate();
  const earlier = dataset.judgeComparison.get()?.value.report.judges ?? [];
  const specs = earlier.map(({ spec }) => spec);
  const judges = await pickJudges(suite, specs, keys);
  if (judges) await offer(dataset, view, keys, judges);
}

function offer(dataset: Dataset, view: RunView, keys: Keys, judges: JudgeEntry[]): Promise<void> {
  let basis: Basis;
  return offerTask(dataset, view, keys, {
    kind: "judges",
    async prepare(request, { prepare }) {
      await dataset.reread();
      basis = dataset.basis();
      const connection = skippingDeclined(request.connection);
      return prepare({ ...request, connection, kind: "judges", line: view.header, judges });
    },
    describe: ({ run, rows, candidates }) => ({
      work: `Trying ${plural(candidates.length, "judge")} on ${plural(rows.length, "labelled row")}`,
      basis: [basisOfPlan(run), basis.judge, basis.labels].join(),
    }),
    async finish(report) {
      await dataset.judgeComparison.set({ line: lineOf(view.header), report }, basis);
      return report.error;
    },
  });
}

/** To give no key for one judge is not to back out of comparing the others. */
function skippingDeclined(connection: Connection): Connection {
  return {
    ...connection,
    key: (need, spec) =>
      connection.key(need, spec).catch((error: unknown) => {
        throw error instanceof Declined ? new UserError(error.why) : error;
      }),
  };
}

export async function shownComparison(
  dataset: Dataset,
  view: RunView,
): Promise<ShownJudgeComparison | null> {
  await dataset.ready();
  const { value, stale } = dataset.judgeComparison.get() ?? {};
  if (!value || !isOfRun(value.line, view.header)) return null;
  const { resolveJudges, addressOf } = await loadEngine();
  const { judge } = resolveJudges({ suite: dataset.link.suite, defaultJudge: rememberedJudge() });
  const inUse = value.report.judges.find(
    ({ spec, scored }) =>
      scored > 0 && spec.model === judge.model && addressOf(spec) === addressOf(judge),
  );
  return { ...judgesView(value.report), inUse: inUse?.judge, stale };
}

/** Makes one of the compared judges the suite's, and writes a suite if there is none. */
export async function useJudge(
  name: string,
  dataset: Dataset,
  view: RunView,
  { runner }: Services,
): Promise<void> {
  const finding = dataset.judgeComparison.get();
  const chosen = finding?.value.report.judges.find(({ judge }) => judge === name);
  if (!finding || !chosen)
    throw new UserError("That comparison is gone. Compare the judges again.");
  const { withJudge, writtenJudge } = await loadEngine();
  const { suite, suiteUri } = await dataset.link.locate();
  const judge = writtenJudge(chosen.spec, suite);
  // A new suite holds nothing else, so that the judge is asked just as it was in the comparison.
  const file = suiteUri ?? (await keepInSuite(dataset, {})).suite;
  const { saved } = await rewriteSuite(file, (text) => withJudge(text, judge));
  await dataset.lookForSuite();
  // Which judge the suite names has no part in the comparison.
  if (!finding.stale) await dataset.judgeComparison.set(finding.value, dataset.basis());
  showInfo(
    `${nameOf(file)} now names ${judge.model} as the judge.${saved ? "" : " Save it to keep that."}`,
    {
      Evaluate: () => runner.run(dataset.current, { after: view }),
      Open: () => revealLine(file, 1, false),
    },
  );
}
