import type { Usage } from "../../core/models/model";

/** A guess takes four letters for a token, and even dense text has about a letter in each. */
const MOST_PER_GUESSED_TOKEN = 4;

interface Sample {
  guessed: number;
  used: number;
}

/** Corrects the guesses of one model's calls by what its earlier calls took. */
export class UsageForecast {
  /** Whether any call has shown what to expect. */
  isKnown = false;
  private readonly input = new TokenForecast();
  private readonly output = new TokenForecast();
  /** The most that a program has reported for one call. */
  private cost: number | undefined;

  /** Without counts, the guess is all there is to go by. */
  learn(guess: Usage, used: Usage | "uncounted"): void {
    this.isKnown = true;
    if (used === "uncounted") return;
    this.input.learn({ guessed: guess.inputTokens, used: used.inputTokens });
    this.output.learn({ guessed: guess.outputTokens, used: used.outputTokens });
    if (used.cost !== undefined) this.cost = Math.max(this.cost ?? 0, used.cost);
  }

  expect({ inputTokens, outputTokens }: Usage): Usage {
    return {
      inputTokens: this.input.expect(inputTokens),
      outputTokens: this.output.expect(outputTokens),
      ...(this.cost !== undefined && { cost: this.cost }),
    };
  }
}

/**
 * Keeps the worst call of each size. One ratio for all sizes would multiply a fixed overhead, such
 * as a chat template, from a short request into a long one.
 */
class TokenForecast {
  private readonly worst = new Map<number, Sample>();

  learn(sample: Sample): void {
    const size = sizeOf(sample.guessed);
    const known = this.worst.get(size);
    if (!known || sample.used > scaled(known, sample.guessed)) this.worst.set(size, sample);
  }

  expect(guessed: number): number {
    const distance = (size: number): number => Math.abs(size - sizeOf(guessed));
    const nearest = Math.min(...[...this.worst.keys()].map(distance));
    const samples = [...this.worst].filter(([size]) => distance(size) === nearest);
    if (samples.length === 0) return guessed;
    return Math.round(Math.max(...samples.map(([, sample]) => scaled(sample, guessed))));
  }
}

function sizeOf(tokens: number): number {
  return Math.floor(Math.log2(tokens + 1));
}

/** An excess may be overhead or denser text, so each direction assumes whichever costs more. */
function scaled(sample: Sample, guessed: number): number {
  const ratio = sample.used / Math.max(sample.guessed, 1);
  const more = guessed - sample.guessed;
  return sample.used + more * Math.min(ratio, more > 0 ? MOST_PER_GUESSED_TOKEN : 1);
}
