import { type JudgesSetup, workspaceHere } from "../../../app";
import { OFFLINE } from "../../../core/models/model";
import { suiteOverrides } from "../../flags/run-flags";
import { connectionFor } from "../../models/connection";
import { defaultJudgeFor } from "../../models/judge-choice";
import type { JudgeFlags } from "./command";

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
