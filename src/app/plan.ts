import { labelReader, type LabelReader } from "../core/datasets/labels";
import type { DatasetEntry, DatasetSource, RowPlace } from "../core/datasets/row";
import { surveyDataset } from "../core/datasets/survey";
import { UserError } from "../core/errors";
import { digest } from "../core/hash";
import { canonicalJson } from "../core/json";
import { PROMPT_VERSION } from "../core/prompts/judge-prompt";
import { resolveSettings, type SuiteLayers } from "../core/suite/resolve";
import type { CallSettings, JudgingSettings, ModeName } from "../core/suite/settings";
import { inTimeSlices } from "../engine/time-slices";
import { HeldRows } from "./held-rows";
import { entriesOf, inspectDataset } from "./inspect-dataset";

export interface RunRequest extends SuiteLayers {
  source: DatasetSource;
  /** Judge only these rows. */
  select?: (row: RowPlace) => boolean;
}

export interface RunPlan {
  source: DatasetSource;
  settings: JudgingSettings;
  calls: CallSettings;
  labels: LabelReader;
  /** The rows to judge, in file order. */
  rows: RowPlace[];
  /** The same rows with their text, if that is small enough to keep. */
  held: DatasetEntry[] | undefined;
  /** Whether the dataset has other rows too. */
  selection: boolean;
  /** Equal for plans that judge alike. */
  fingerprint: string;
  notices: string[];
}

/** Settles what will be judged, and how. It calls nothing and writes nothing. */
export async function planRun(request: RunRequest): Promise<RunPlan> {
  const { source, suite, overrides, select } = request;
  const held = new HeldRows(select);
  const survey = await surveyDataset(held.from(entriesOf(source)), overrides?.mode ?? suite?.mode);
  if (survey.judgeable === 0) throw await nothingToJudge(source, survey.mode.name);

  const rows = select ? survey.rows.filter(select) : survey.rows;
  if (rows.length === 0) {
    throw new UserError(`The selection holds no row of ${source.name}. Select at least one.`);
  }
  const { settings, calls } = resolveSettings(request, survey.mode);
  const labels = labelReader(survey.labels, settings);
  return {
    source,
    settings,
    calls,
    labels,
    rows,
    held: held.entries,
    selection: rows.length < survey.rows.length,
    fingerprint: fingerprintOf(settings),
    notices: labels.notice ? [labels.notice] : [],
  };
}

/** The key, the longest reply and the fallbacks may all be changed to finish a run. */
export function fingerprintOf(settings: JudgingSettings): string {
  const { apiKeyEnv, maxTokens, ...judge } = settings.judge;
  return digest(canonicalJson([PROMPT_VERSION, { ...settings, judge, fallback: undefined }]));
}

async function nothingToJudge(source: DatasetSource, mode: ModeName): Promise<UserError> {
  const [first] = (await inspectDataset(source, mode)).problems;
  return new UserError(
    first
      ? `No row of ${source.name} can be judged. Line ${first.line}: ${first.message}`
      : `${source.name} has no rows. Write one on each line, as in {"input": "…", "output": "…"}.`,
  );
}

/** The planned rows with their text. It ends early if it finds that the file has changed. */
export function plannedEntries(plan: RunPlan): AsyncGenerator<DatasetEntry> {
  return plan.held ? inTimeSlices(plan.held) : readAgain(plan);
}

async function* readAgain(plan: RunPlan): AsyncGenerator<DatasetEntry> {
  let next = 0;
  for await (const entry of entriesOf(plan.source)) {
    const planned = plan.rows[next];
    if (entry.id !== planned?.id) continue;
    if (entry.hash !== planned.hash) return;
    yield entry;
    if (++next === plan.rows.length) return;
  }
}
