import { formatCount } from "../../runs/wording";
import type { Place } from "../prompt-text";

// Work is counted and not timed, so that a prompt which renders on one machine renders on all.
const MOST_STEPS = 5_000_000;
const MOST_CHARACTERS = 20_000_000;
const MOST_ITEMS = 1_000_000;
const MOST_DEPTH = 200;
/** How many characters or items are copied or searched in the time of one step. */
const PER_STEP = 12;

/** The prompt asks for more than one row may take. Its message is a whole sentence. */
export class Runaway extends Error {
  place?: Place;
}

// Rendering is synchronous, so one count serves every engine.
let stepsLeft = Infinity;
let calls: Call[] = [];

interface Call {
  kind: "file" | "macro";
  name: string;
}

/** Renders one row within the limits. `where` gives the place that was reached. */
export function bounded(render: () => string, where: () => Place | undefined): string {
  stepsLeft = MOST_STEPS;
  calls = [];
  try {
    return sized(render());
  } catch (thrown) {
    const error = thrown instanceof RangeError ? asRunaway(thrown) : thrown;
    if (error instanceof Runaway) error.place = where();
    throw error;
  } finally {
    stepsLeft = Infinity;
  }
}

/** JavaScript's own limits may come first. */
function asRunaway(error: RangeError): Error {
  if (error.message.includes("call stack")) return tooDeep();
  return error.message.includes("string length") ? tooLong() : error;
}

export function spend(steps: number): void {
  stepsLeft -= steps;
  if (stepsLeft >= 0) return;
  const cause = repeatedCalls() ? `, as ${repeatedCalls()}` : "";
  throw new Runaway(
    `The prompt takes more than ${formatCount(MOST_STEPS)} steps to render${cause}. Make its loops shorter, or nest fewer of them.`,
  );
}

/** Counts a quick pass over so many characters or items. */
export function scan(length: number): void {
  spend(length / PER_STEP);
}

/** To be called before a text of this length is made. */
export function allowText(length: number): void {
  if (length > MOST_CHARACTERS) throw tooLong();
}

export function sized(text: string): string {
  allowText(text.length);
  return text;
}

/** To be called before a list of this length is made. */
export function allowItems(length: number): void {
  if (length <= MOST_ITEMS) return scan(length);
  throw new Runaway(
    `The prompt makes a list or range of more than ${formatCount(MOST_ITEMS)} items. Make it shorter.`,
  );
}

/** Renders an included file or a macro, which may lead back to itself. */
export function nested<Result>(call: Call, render: () => Result): Result {
  calls.push(call);
  if (calls.length > MOST_DEPTH) throw tooDeep();
  spend(10);
  const result = render();
  calls.pop();
  return result;
}

function tooLong(): Runaway {
  return new Runaway(
    `The prompt makes a text of more than ${formatCount(MOST_CHARACTERS)} characters. Check what it repeats, pads or adds to in a loop.`,
  );
}

function tooDeep(): Runaway {
  const cause = repeatedCalls();
  return new Runaway(
    cause
      ? `The prompt does not end, as ${cause} again and again. Add a condition that stops it within ${MOST_DEPTH} levels.`
      : "The prompt nests its files, macros or values too deeply. Nest fewer of them.",
  );
}

/** The circle that the open calls go round, if there is one. */
function repeatedCalls(): string | undefined {
  const names = calls.map(({ name }) => name);
  const last = names.findLastIndex((name, index) => names.indexOf(name) < index);
  if (last < 0) return undefined;
  const circle = calls.slice(names.lastIndexOf(names[last] ?? "", last - 1), last);
  const verb = circle.every(({ kind }) => kind === "file") ? "include" : "call";
  const quoted = circle.map(({ name }) => `"${name}"`).sort();
  return `${quoted.join(" and ")} ${quoted.length > 1 ? `${verb} each other` : `${verb}s itself`}`;
}
