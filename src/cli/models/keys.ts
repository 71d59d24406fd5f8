import type { KeyNeed } from "../../app/models/connect";
import { UserError } from "../../core/errors";
import type { ModelSpec } from "../../core/models/model";
import { tellOnce } from "../output/terminal";
import { findKey } from "./key-sources";

/**
 * The key for an origin, from the environment or `.env`. Anyone may have changed a suite, so
 * neither its address nor its choice of variable counts until the user approves the origin.
 */
export function keyFromEnvironment(
  need: KeyNeed,
  { model, apiKeyEnv }: ModelSpec,
  approved: string[],
  judge: ModelSpec,
): string | undefined {
  const variable = apiKeyEnv ?? need.variable;
  const key = findKey(variable)?.key;
  if (!key) {
    if (!need.required && apiKeyEnv === undefined) return undefined;
    throw new UserError(`${model} needs a key. Set ${variable}, in the environment or in .env.`);
  }

  const usual = variable === need.variable;
  if (usual && need.official) return key;
  // A bare origin was approved with the judge in mind, and not for a fallback's other provider.
  const implied = usual && judge.model.startsWith(`${need.provider}:`) ? variable : undefined;
  if (approved.some((approval) => allows(approval, implied, variable, need.origin))) return key;

  const withheld =
    `${variable} is not sent to ${need.origin}, as only the suite asks for that. ` +
    `If you trust it, add --allow-origin ${implied ? "" : `${variable}=`}${need.origin}`;
  if (need.required) throw new UserError(withheld);
  tellOnce(withheld);
  return undefined;
}

/** `ORIGIN` approves the implied variable, and `VARIABLE=ORIGIN` that one alone. */
function allows(
  approval: string,
  implied: string | undefined,
  variable: string,
  origin: string,
): boolean {
  const [, named = implied, address = ""] = /^(?:(\w+)=)?(.*)$/.exec(approval) ?? [];
  return named === variable && URL.canParse(address) && new URL(address).origin === origin;
}
