import type { Question, Sample } from "../../core/judging/mode";
import type { Exchange } from "../../core/runs/run";
import type { RowError } from "../../core/runs/verdict";
import type { Answered, Caller } from "../calls/caller";

export interface Drawn {
  exchanges: Exchange[];
  succeeded: Sample<unknown>[];
  failures: RowError[];
  /** The run stopped before all was asked. */
  halted: boolean;
}

/** How many of the samples that are left to draw next; 0 stops. */
type NextSamples = (succeeded: Sample<unknown>[], left: number) => number;

/** Asks every question for each sample, a whole wave of samples at once. */
export async function drawSamples(
  questions: Question<unknown>[],
  samples: number,
  next: NextSamples,
  caller: Pick<Caller, "answer">,
): Promise<Drawn> {
  const exchanges = questions.map(({ title, request }): Exchange => ({
    title,
    request,
    answers: [],
  }));
  const drawn: Drawn = { exchanges, succeeded: [], failures: [], halted: false };
  for (let first = 0; first < samples && !drawn.halted;) {
    const size = Math.min(samples - first, next(drawn.succeeded, samples - first));
    if (size <= 0) break;
    const wave = await Promise.all(
      Array.from({ length: size }, (_, offset) =>
        Promise.all(questions.map((question) => caller.answer(question, first + offset))),
      ),
    );
    for (const answered of wave) addSample(drawn, answered, first++);
  }
  return drawn;
}

function addSample(drawn: Drawn, answered: Answered[], number: number): void {
  answered.forEach(({ answer }, position) => drawn.exchanges[position]?.answers.push(answer));
  const results = answered.map(({ result }) => result);
  const failure = results.find((result) => result.kind === "error");
  if (results.some(({ kind }) => kind === "halted")) {
    drawn.halted = true;
  } else if (failure) {
    drawn.failures.push(failure.error);
  } else {
    const judges = answered.flatMap(({ answer }) => answer.attempts.at(-1)?.judge ?? []);
    const replies = results.flatMap((result) => (result.kind === "reply" ? [result.reply] : []));
    drawn.succeeded.push({ number, replies, judges });
  }
}
