import { UserError } from "../../core/errors";
import type { ModelSpec } from "../../core/models/model";
import { needsNoJudge } from "../../core/suite/resolve-judges";
import type { Suite } from "../../core/suite/schema";
import { tell } from "../output/terminal";

/** The judge for when neither a flag nor the suite names one. Says so if there is none at all. */
export function defaultJudgeFor(overrides: Suite, suite: Suite | undefined): ModelSpec | undefined {
  const model = process.env.JUDGELENS_JUDGE?.trim();
  if (model) return { model };
  if (overrides.judge ?? suite?.judge) return undefined;
  if (overrides.baseUrl)
    throw new UserError("--base-url needs a judge: add --judge PROVIDER:MODEL.");
  if (needsNoJudge(suite, overrides)) return undefined;
  tell(
    "No judge is named, so the offline heuristic is used. See judgelens providers, and --judge.",
  );
  return undefined;
}
