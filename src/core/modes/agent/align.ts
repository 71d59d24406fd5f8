import { diffArrays } from "diff";
import type { Call } from "./calls";
import type { CallDiff } from "./findings";

type Pair = [expected: Call, made: Call];
type PairKind = Exclude<CallDiff["kind"], "missing" | "extra">;

/** An expected step that gives no arguments takes any. */
function isStrict(expected: Call, withArguments: boolean): boolean {
  return withArguments && expected.step.arguments !== undefined;
}

function fits(expected: Call, made: Call, withArguments: boolean): boolean {
  if (expected.tool !== made.tool) return false;
  return !isStrict(expected, withArguments) || expected.argumentsKey === made.argumentsKey;
}

/** Calls that are still to be paired, found by their tool and their arguments without a search. */
class FreeCalls {
  /** The calls of each tool, and of each of its arguments, last first. */
  private readonly tools = new Map<string, { all: Call[]; byArguments: Map<string, Call[]> }>();
  private readonly taken = new Set<Call>();

  constructor(calls: Call[]) {
    for (const call of calls.toReversed()) {
      const ofTool = entryOf(this.tools, call.tool, () => ({ all: [], byArguments: new Map() }));
      ofTool.all.push(call);
      entryOf(ofTool.byArguments, call.argumentsKey, () => []).push(call);
    }
  }

  /** The first that fits. */
  take({ tool, argumentsKey }: Call, strict: boolean): Call | undefined {
    const ofTool = this.tools.get(tool);
    const calls = strict ? ofTool?.byArguments.get(argumentsKey) : ofTool?.all;
    let call = calls?.pop();
    while (call && this.taken.has(call)) call = calls?.pop();
    if (call) this.taken.add(call);
    return call;
  }
}

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

/** Where the longest run of expected calls ends, from `start`, that `calls` can all be paired with. */
function endOfRun(expected: Call[], start: number, calls: Call[], withArguments: boolean): number {
  // They can if each tool has enough calls, and so has each of the arguments that are asked for.
  const [byTool, byArguments] = [new FreeCalls(calls), new FreeCalls(calls)];
  for (let end = start; ; end++) {
    const wanted = expected[end];
    if (!wanted || !byTool.take(wanted, false)) return end;
    if (isStrict(wanted, withArguments) && !byArguments.take(wanted, true)) return end;
  }
}

/** Calls of one message have no order, so each message's are put in the one that is expected next. */
function inExpectedOrder(expected: Call[], made: Call[], withArguments: boolean): Call[] {
  const messages = new Map<number, Call[]>();
  for (const call of made) entryOf(messages, call.message, () => []).push(call);
  if (messages.size === made.length) return made;
  let next = 0;
  return [...messages.values()].flatMap((calls) => {
    const start = next;
    next = endOfRun(expected, start, calls, withArguments);
    if (calls.length === 1) return calls;
    const pairs = pairInAnyOrder(expected.slice(start, next), calls, withArguments);
    // The others may still match, after an expected call that was never made.
    const paired = new Set(pairs.map(([, call]) => call));
    const others = calls.filter((call) => !paired.has(call));
    const ordered = [...pairs, ...pairInAnyOrder(expected.slice(next), others, withArguments)]
      .sort(([one], [other]) => one.number - other.number)
      .map(([, call]) => call);
    return [...new Set([...ordered, ...calls])];
  });
}

/** The most pairs that keep the order of both lists. */
function pairInOrder(expected: Call[], made: Call[], withArguments: boolean): Pair[] {
  const comparator = (wanted: Call, call: Call): boolean => fits(wanted, call, withArguments);
  const pairs: Pair[] = [];
  let next = 0;
  const ordered = inExpectedOrder(expected, made, withArguments);
  for (const { added, removed, value } of diffArrays(expected, ordered, { comparator })) {
    if (added) continue;
    // A common run holds the items of the second list.
    for (const call of value) {
      const wanted = expected[next++];
      if (wanted && !removed) pairs.push([wanted, call]);
    }
  }
  return pairs;
}

/**
 * A maximum matching. Strict steps choose first: the calls that fit one are interchangeable, and
 * a loose step takes any call of its tool, so no other choice could pair more.
 */
function pairInAnyOrder(expected: Call[], made: Call[], withArguments: boolean): Pair[] {
  const free = new FreeCalls(made);
  const pairs: Pair[] = [];
  for (const strict of [true, false]) {
    for (const wanted of expected) {
      if (pairs.length === made.length) return pairs;
      const call = isStrict(wanted, withArguments) === strict && free.take(wanted, strict);
      if (call) pairs.push([wanted, call]);
    }
  }
  return pairs;
}

/** Pairs what matches, and then explains as much of the rest as it can. */
export function alignCalls(
  expected: Call[],
  made: Call[],
  { ordered, withArguments }: { ordered: boolean; withArguments: boolean },
): CallDiff[] {
  const missing = new Set(expected);
  const extra = new Set(made);
  const lines: CallDiff[] = [];
  function take(kind: PairKind, pair: typeof pairInOrder, byArguments: boolean): void {
    const ofAll = pair([...missing], [...extra], byArguments);
    // After a retry, the call that worked is the expected one, and the failed one is the extra.
    const worked = [...extra].filter(({ failed }) => !failed);
    const ofWorked = worked.length < extra.size ? pair([...missing], worked, byArguments) : ofAll;
    for (const [wanted, call] of ofWorked.length < ofAll.length ? ofAll : ofWorked) {
      missing.delete(wanted);
      extra.delete(call);
      lines.push({ kind, expected: wanted.number, step: call.number });
    }
  }
  take("matched", ordered ? pairInOrder : pairInAnyOrder, withArguments);
  take("out-of-order", pairInAnyOrder, withArguments);
  take("other-arguments", pairInAnyOrder, false);
  for (const { number } of extra) lines.push({ kind: "extra", step: number });

  // In the order of the calls, with a missing one after the step that was expected before it.
  lines.sort((first, second) => (first.step ?? 0) - (second.step ?? 0));
  const missingAfter = new Map<number | undefined, CallDiff[]>();
  let lastPaired: number | undefined;
  for (const wanted of expected) {
    if (!missing.has(wanted)) lastPaired = wanted.number;
    else
      entryOf(missingAfter, lastPaired, () => []).push({
        kind: "missing",
        expected: wanted.number,
      });
  }
  const after = ({ expected: number }: CallDiff): CallDiff[] =>
    number === undefined ? [] : (missingAfter.get(number) ?? []);
  return [
    ...(missingAfter.get(undefined) ?? []),
    ...lines.flatMap((line) => [line, ...after(line)]),
  ];
}
