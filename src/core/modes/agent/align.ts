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

/** Calls of one message have no order, so each message's are put in the one that is expected next. */
function inExpectedOrder(expected: Call[], made: Call[], withArguments: boolean): Call[] {
  const messages = new Map<number, Call[]>();
  for (const call of made)
    messages.set(call.message, [...(messages.get(call.message) ?? []), call]);
  if (messages.size === made.length) return made;
  let next = 0;
  return [...messages.values()].flatMap((calls) => {
    // The longest run of the expected calls that this message makes.
    let pairs: Pair[] = [];
    for (let length = 1; next + length <= expected.length; length++) {
      const longer = pairInAnyOrder(expected.slice(next, next + length), calls, withArguments);
      if (longer.length < length) break;
      pairs = longer;
    }
    next += pairs.length;
    // The others may still match, after an expected call that was never made.
    const others = calls.filter((call) => !pairs.some((pair) => pair[1] === call));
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
  const strict = expected.filter((wanted) => isStrict(wanted, withArguments));
  const loose = expected.filter((wanted) => !isStrict(wanted, withArguments));
  const free = [...made];
  return [...strict, ...loose].flatMap((wanted) => {
    const index = free.findIndex((call) => fits(wanted, call, withArguments));
    return index < 0 ? [] : free.splice(index, 1).map((call): Pair => [wanted, call]);
  });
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
  for (const wanted of missing) {
    const before = expected[expected.indexOf(wanted) - 1];
    const place = before ? lines.findIndex((line) => line.expected === before.number) + 1 : 0;
    lines.splice(place, 0, { kind: "missing", expected: wanted.number });
  }
  return lines;
}
