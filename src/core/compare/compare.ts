import { breakDown, movedRows } from "./breakdown";
import type { ComparedRun, Comparison } from "./comparison";
import { decide, decideAtEnd, type Decision } from "./decide";
import { type Pairing, pairRows } from "./pair-rows";
import { replay } from "./replay";
import { warningsOf } from "./warnings";

/** How `next` differs from `base`. The same runs always give the same figures. */
export function compare(base: ComparedRun, next: ComparedRun): Comparison {
  const pairing = pairRows(base, next);
  const { pairs, unpaired, missing } = pairing;
  const { mode, scale, criteria } = next.header.settings;
  const names = criteria.map(({ name }) => name);
  const alike = base.header.fingerprint === next.header.fingerprint;
  const stopped = alike ? replay(base, next) : undefined;
  const watched = next.header.orderSeed !== undefined;
  return {
    ...(alike ? (stopped ?? decideAtEnd(pairing, watched)) : withheld(pairing)),
    paired: pairs.length,
    missing: missing.length,
    baseRunId: base.header.runId,
    newRunId: next.header.runId,
    settings: { mode, scale },
    ...breakDown(pairs, names, alike && !stopped),
    moved: movedRows(pairs),
    unpaired,
    warnings: warningsOf(base.header, next.header, pairs),
  };
}

/** An interval would pass off a change of the judge as a change of the answers. */
function withheld(pairing: Pairing): Decision {
  return { ...decide(pairing, () => null), doubt: "judged-differently" };
}
