// The steps of teaching: judge the labelled rows, have guidelines written, and test those.
import type { Exchange } from "../../core/runs/run";
import type { RowError } from "../../core/runs/verdict";
import type { JudgingSettings } from "../../core/suite/settings";
import type { Case } from "../../core/trust/alignment/cases";
import {
  casesToShow,
  type Lesson,
  LESSON_FORMAT,
  lessonRequest,
  NO_LESSON,
  readLesson,
  standInLesson,
  taughtWith,
} from "../../core/trust/alignment/lesson";
import type { Split } from "../../core/trust/alignment/split";
import { classOf } from "../../core/trust/calibration/row-labels";
import { reasonOf } from "../../core/view-models/row";
import type { Session } from "../../engine/session";
import type { ProgressMeter } from "../run/progress";
import { rowsOf, type TeachingRow } from "./align-plan";
import { type JudgedLabel, judgeLabelled } from "./judge-labelled";

export type Verdicts = Map<JudgedLabel["row"], JudgedLabel>;

/** Where the steps get their sessions: real ones, or an estimate's. */
export interface Sessions {
  /** Does some work in a session whose settings have this change. */
  use(change: Partial<JudgingSettings>, work: (session: Session) => Promise<void>): Promise<void>;
  isStopped(): boolean;
  progress?: ProgressMeter;
}

export interface Taught {
  before: Verdicts;
  /** From a judge that never saw the row's label. A row is absent if the writer failed its fold. */
  after: Verdicts;
  lesson: Lesson;
  /** Why the writer gave no proposal. */
  error?: RowError;
  /** Why it gave nothing for a fold. */
  foldErrors: RowError[];
  exchanges: Pick<Exchange, "answers">[];
}

type Draft = { lesson: Lesson; error?: undefined } | { lesson?: undefined; error?: RowError };

export async function teach(
  split: Split<TeachingRow>,
  settings: JudgingSettings,
  sessions: Sessions,
): Promise<Taught> {
  const { progress } = sessions;
  const taught: Taught = {
    before: new Map(),
    after: new Map(),
    lesson: NO_LESSON,
    foldErrors: [],
    exchanges: [],
  };
  const { before, after, exchanges } = taught;

  async function judge(session: Session, rows: TeachingRow[], into: Verdicts): Promise<void> {
    for (const judged of await judgeLabelled(session, rows, progress)) {
      into.set(judged.row, judged);
      exchanges.push(...judged.exchanges);
    }
  }

  async function draft(session: Session, rows: TeachingRow[]): Promise<Draft> {
    const cases = rows.flatMap((row) => caseOf(row, before.get(row), session.isDryRun) ?? []);
    const shown = casesToShow(cases);
    if (shown.length === 0) return { lesson: NO_LESSON };
    const asked = await session.ask("writer", lessonRequest(shown, settings), LESSON_FORMAT);
    const { result, answer } = asked;
    exchanges.push({ answers: [answer] });
    if (result.kind === "reply") return { lesson: readLesson(result.reply, shown, settings) };
    if (result.kind === "counted") return { lesson: standInLesson(shown, settings) };
    return result.kind === "error" ? { error: result.error } : {};
  }

  const all = rowsOf(split);
  progress?.begin("judge", all.length + split.folds.flatMap(({ tested }) => tested).length);
  let drafts: Draft[] = [];
  await sessions.use({}, async (session) => {
    await judge(session, all, before);
    if (sessions.isStopped()) return;
    const whole = await draft(session, split.taught);
    taught.lesson = whole.lesson ?? NO_LESSON;
    taught.error = whole.error;
    if (taught.lesson.guidelines.length === 0) return;
    drafts = await Promise.all(
      split.folds.map(async (fold) =>
        fold.taught === split.taught ? whole : draft(session, fold.taught),
      ),
    );
  });

  // One fold at a time, so that the calls in flight stay within the suite's concurrency.
  for (const [index, { tested }] of split.folds.entries()) {
    const { lesson, error } = drafts[index] ?? {};
    if (error) taught.foldErrors.push(error);
    if (!lesson || sessions.isStopped()) continue;
    if (lesson.guidelines.length > 0) {
      await sessions.use(taughtWith(settings, lesson), (session) => judge(session, tested, after));
      continue;
    }
    for (const judged of tested.flatMap((row) => before.get(row) ?? []))
      after.set(judged.row, judged);
    progress?.advance(tested.length);
  }
  return taught;
}

/** An estimate takes it that the judge is wrong wherever the cache has no verdict. */
function caseOf(
  { id, line, content, label, note }: TeachingRow,
  judged: JudgedLabel | undefined,
  isEstimate: boolean,
): Case | undefined {
  const labelled = { id, line, content, note, label: classOf(label) };
  if (judged?.verdict) {
    return { ...labelled, judged: { verdict: judged.verdict, reason: reasonOf(judged) } };
  }
  return isEstimate && judged?.outcome.status === "skipped" ? labelled : undefined;
}
