import type { Question, Sample } from "../../core/judging/mode";
import type { Exchange } from "../../core/runs/run";
import type { RowError } from "../../core/runs/verdict";
import type { Answered } from "../calls/query";
import type { RowContext } from "./context";

export interface Drawn {
  exchanges: Exchange[];
  succeeded: Sample<unknown>[];
  failures: RowError[];
  /** The session stopped before all was asked, or is a dry run. */
  halted: boolean;
}

interface Sampling {
  firstSample: number;
  member?: number;
  /** How many of the samples that are left to draw next; 0 stops. */
  nextSamples: (succeeded: Sample<unknown>[], left: number) => number;
}

/** Asks every question for each sample, a whole wave of samples at once. */
export async function drawSamples(
  questions: Question<unknown>[],
  context: RowContext,
  { firstSample, member, nextSamples }: Sampling,
): Promise<Drawn> {
  const { samples } = context.settings;
  const exchanges = questions.map(({ title, request }): Exchange => ({
    title,
    request,
    answers: [],
  }));
  const drawn: Drawn = { exchanges, succeeded: [], failures: [], halted: false };
  const ask = (sample: number): Promise<Answered<unknown>[]> =>
    Promise.all(
      questions.map(({ request, format, heuristicReply }) =>
        context.ask("judge", request, format, {
          sample: firstSample + sample,
          member,
          heuristicReply,
        }),
      ),
    );

  for (let next = 0; next < samples;) {
    if (drawn.halted && context.cancellation.stopping.isSet) break;
    const left = samples - next;
    // A dry run lacks the replies that could end the sampling early, so it counts all the rest.
    const size = drawn.halted ? left : Math.min(left, nextSamples(drawn.succeeded, left));
    if (size <= 0) break;
    const wave: Promise<Answered<unknown>[]>[] = [];
    while (wave.length < size) wave.push(ask(next + wave.length));
    for (const answered of await Promise.all(wave)) addSample(drawn, answered, next++);
  }
  return drawn;
}

function addSample(drawn: Drawn, answered: Answered<unknown>[], number: number): void {
  answered.forEach(({ answer }, position) => drawn.exchanges[position]?.answers.push(answer));
  const results = answered.map(({ result }) => result);
  const failure = results.find((result) => result.kind === "error");
  if (results.some(({ kind }) => kind === "halted" || kind === "counted")) {
    drawn.halted = true;
  } else if (failure) {
    drawn.failures.push(failure.error);
  } else {
    const judges = answered
      .map(({ answer }) => answer.attempts.at(-1)?.judge)
      .filter((judge) => judge !== undefined);
    const replies = results.filter((result) => result.kind === "reply").map(({ reply }) => reply);
    drawn.succeeded.push({ number, replies, judges });
  }
}
