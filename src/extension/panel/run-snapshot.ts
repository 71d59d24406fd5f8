import { existsSync } from "node:fs";
import { basename, posix } from "node:path";
import { baselinePathFor, type RunView } from "../../app";
import { shellWord } from "../../core/text";
import { runModel } from "../../core/view-models/run";
import type { RunSnapshot } from "../../protocol/messages";
import type { Dataset } from "../datasets/dataset";
import { folderOf, isOneOff, nameOf } from "../documents";

/** The run, as it stands against its dataset now. */
export function runSnapshot(view: RunView, dataset: Dataset): RunSnapshot {
  const { uri, gate } = dataset;
  const overview = dataset.present(view).overview();
  const { state: labels, report } = dataset.labels.of(view);
  const bias = report?.bias ?? overview.summary.bias;
  return {
    overview: { ...overview, summary: { ...overview.summary, bias } },
    model: runModel(overview),
    dataset: uri.toString(),
    name: nameOf(uri),
    folder: folderOf(uri),
    baseline: baselineOf(dataset),
    oneOff: isOneOff(uri),
    labels,
    task: dataset.tasks.activity,
    busy: dataset.running !== undefined,
    slowdown: dataset.slowdown,
    outdated: dataset.history.whatChanged(view),
    gate: gate?.runId === view.header.runId ? gate.shown : undefined,
    ...dataset.assess(view),
  };
}

function baselineOf({ uri, link }: Dataset): RunSnapshot["baseline"] {
  if (uri.scheme !== "file") return undefined;
  const path = baselinePathFor(uri.fsPath, link.suiteUri?.fsPath);
  const { suite, suiteUri } = link;
  const hasVariants = [suite?.prompt, suite?.target].some((given) => [given].flat().length > 1);
  const suiteOfVariants =
    hasVariants && suiteUri
      ? shellWord(posix.join(folderOf(suiteUri) ?? "", nameOf(suiteUri)))
      : undefined;
  return { file: basename(path), exists: existsSync(path), suiteOfVariants };
}
