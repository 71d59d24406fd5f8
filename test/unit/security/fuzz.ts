import fc from "fast-check";
import { UserError } from "../../../src/core/errors";

const SECONDS = Number(process.env.JUDGELENS_FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.JUDGELENS_FUZZ_SEED ?? 1);

/** Long enough for the search, and for shrinking what it finds. */
export const FUZZ_TIMEOUT_MS = 30_000 + 3000 * SECONDS;

const PIECES = [
  ..."{}[]()<>:,;\"'`\\|&*!#%@-=?~ \t\r\n\0\x1b\ufeff\u2028\ud800",
  ...[
    "---\n",
    "```",
    "{{",
    "}}",
    "{%",
    "%}",
    "{{#",
    "{{/",
    "{{>",
    "\n  ",
    "\n- ",
    "${",
    "</think>",
  ],
  ...["\nsystem:\n", "\nuser[", "null", "true", "-1", "1e999", "__proto__", "constructor"],
];

const VALUES = [
  "null",
  "0",
  "-1",
  "1e999",
  "true",
  '""',
  '"x"',
  "[]",
  "[null]",
  "{}",
  '"__proto__"',
];

/** A string or a number, as JSON has it, or a word. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"|[\w.]+/g;

type Edit = (text: string) => string;

const place = fc.noBias(fc.nat(1e6));

const splice = fc
  .tuple(place, fc.nat(12), fc.constantFrom("", ...PIECES))
  .map(([at, length, piece]): Edit => (text) => {
    const start = at % (text.length + 1);
    return text.slice(0, start) + piece + text.slice(start + length);
  });

/** It mostly leaves the syntax whole, and so reaches the code behind the parser. */
const swapToken = fc.tuple(place, fc.constantFrom(...VALUES)).map(([at, value]): Edit => (text) => {
  const tokens = [...text.matchAll(TOKEN)];
  const token = tokens[at % tokens.length];
  return token
    ? text.slice(0, token.index) + value + text.slice(token.index + token[0].length)
    : text;
});

const copyLine = fc.tuple(place, place).map(([from, to]): Edit => (text) => {
  const lines = text.split("\n");
  return lines.toSpliced(to % lines.length, 0, lines[from % lines.length]).join("\n");
});

/** Gives `check` damaged copies of sound samples, with the index of the sample. */
export async function fuzz(
  samples: string[],
  runs: number,
  check: (text: string, index: number) => unknown,
): Promise<void> {
  const edits = fc.array(fc.oneof(splice, swapToken, swapToken, copyLine), {
    minLength: 1,
    maxLength: 3,
  });
  const damaged = fc.tuple(fc.nat(samples.length - 1), edits).map(([index, chosen]) => ({
    index,
    text: chosen.reduce((text, edit) => edit(text), samples[index]),
  }));
  const extent =
    SECONDS > 0 ? { numRuns: 1e9, interruptAfterTimeLimit: SECONDS * 1000 } : { numRuns: runs };
  let tried = 0;
  const property = fc.asyncProperty(damaged, async ({ text, index }) => {
    tried++;
    await check(text, index);
  });
  await fc.assert(property, { seed: SEED, ...extent });
  if (SECONDS > 0) console.log(`${tried} damaged copies`);
}

/** A refusal in the user's terms is a right answer. Any other error is a fault. */
export async function unlessRefused<Result>(
  read: () => Result,
): Promise<Awaited<Result> | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
