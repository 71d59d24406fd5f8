import type { LabelReader } from "../core/datasets/labels";
import type { DatasetEntry, RowContent } from "../core/datasets/row";
import type { Judging, Mode, Sample } from "../core/modes/mode";
import { misfit } from "../core/modes/modes";
import type { Exchange, RowRecord } from "../core/runs/run";
import type { Outcome, RowError, Verdict } from "../core/runs/verdict";
import type { Answered, Caller } from "./caller";
import type { Halt } from "./halt";

export interface RowContext {
  mode: Mode;
  judging: Judging;
  samples: number;
  labels: LabelReader;
  caller: Caller;
  halt: Halt;
}

/** Starts all of a row's calls at once, and regroups their replies into one outcome. */
export async function judgeRow(
  entry: DatasetEntry,
  index: number,
  context: RowContext,
): Promise<RowRecord> {
  const { id, hash, line, endLine } = entry;
  const content = entry.kind === "row" ? entry.content : {};
  function record(outcome: Outcome, exchanges: Exchange[]): RowRecord {
    const labelMatches =
      outcome.status === "scored"
        ? matchLabel(content, outcome.verdict, context.labels)
        : undefined;
    return { id, hash, line, endLine, index, outcome, labelMatches, content, exchanges };
  }

  if (entry.kind === "broken") {
    return record({ status: "error", error: { code: "unreadable", message: entry.message } }, []);
  }
  const unfit = misfit(content, context.mode);
  if (unfit)
    return record({ status: "error", error: { code: "missing-field", message: unfit } }, []);

  const questions = context.judging.questions(content);
  const bySample = await Promise.all(
    Array.from({ length: context.samples }, (_, sample) =>
      Promise.all(questions.map((question) => context.caller.answer(question, sample))),
    ),
  );
  const exchanges = questions.map(({ title, request }, position) => ({
    title,
    request,
    answers: bySample.flatMap((answered) => answered[position]?.answer ?? []),
  }));
  return record(outcomeOf(content, bySample, context), exchanges);
}

function outcomeOf(content: RowContent, bySample: Answered[][], context: RowContext): Outcome {
  if (bySample.flat().some(({ result }) => result.kind === "halted")) {
    return { status: "skipped", reason: context.halt.reason };
  }

  const succeeded: Sample<unknown>[] = [];
  const failures: RowError[] = [];
  for (const [number, answered] of bySample.entries()) {
    const results = answered.map(({ result }) => result);
    const judges = answered.flatMap(({ answer }) => answer.attempts.at(-1)?.judge ?? []);
    const failure = results.find((result) => result.kind === "error");
    const replies = results.flatMap((result) => (result.kind === "reply" ? [result.reply] : []));
    if (failure) failures.push(failure.error);
    else succeeded.push({ number, replies, judges });
  }

  const [failure] = failures;
  if (!failure) return { status: "scored", verdict: context.judging.verdict(content, succeeded) };

  const share = `${failures.length} of ${bySample.length} samples failed. `;
  if (succeeded.length <= failures.length) {
    const message = bySample.length > 1 ? share + failure.message : failure.message;
    return { status: "error", error: { code: failure.code, message } };
  }
  const verdict = context.judging.verdict(content, succeeded);
  const notes = [...verdict.notes, share + failure.message];
  return { status: "scored", verdict: { ...verdict, notes } };
}

function matchLabel(
  content: RowContent,
  { judgments }: Verdict,
  labels: LabelReader,
): RowRecord["labelMatches"] {
  const label = content.label === undefined ? undefined : labels.read(content.label);
  if (!label) return undefined;
  const matching = judgments.filter(({ winner, pass }) =>
    "winner" in label ? winner === label.winner : pass === label.pass,
  );
  return { matched: matching.length, total: judgments.length };
}
