import { workspaceHere } from "../app/open-run";
import type { JudgesSetup } from "../app/service/judges";
import { OFFLINE } from "../core/models/model";
import { connectionFor, defaultJudgeFor } from "./judge-choice";
import { suiteOverrides } from "./run-flags";
import type { JudgeFlags } from "./serve-program";

/** The operator's judges, held to the same rules as the flags of `run`. */
export async function judgesFrom({
  judge: named = [],
  ...flags
}: JudgeFlags): Promise<Omit<JudgesSetup, "quota">> {
  const operator = await suiteOverrides(flags);
  const [first = defaultJudgeFor(operator, undefined)?.model ?? OFFLINE, ...others] = new Set(
    named,
  );
  for (const judge of named) await suiteOverrides({ judge });
  return {
    names: [first, ...others],
    fallback: flags.fallback,
    operator: { ...operator, prices: flags.price && { [first]: flags.price } },
    connectionOf: (judge) => connectionFor(flags, judge),
    workspace: workspaceHere(flags.store),
  };
}
