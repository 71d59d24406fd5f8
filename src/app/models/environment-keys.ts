import type { ModelSpec } from "../../core/models/model";
import type { KeyNeed } from "./connect";

interface KeyRule {
  /** The environment variable that would hold the key. */
  variable: string;
  /** The server is known to need a key, or the model's settings name a variable. */
  expected: boolean;
  /** The provider's usual variable, for its own origin. It needs nobody's approval. */
  trusted: boolean;
}

type EnvironmentKey = KeyRule & {
  /** Undefined unless the variable is set and may be sent. */
  key: string | undefined;
  allowed: boolean;
};

export function keyRule(need: KeyNeed, { apiKeyEnv }: ModelSpec): KeyRule {
  const variable = apiKeyEnv ?? need.variable;
  return {
    variable,
    expected: need.required || apiKeyEnv !== undefined,
    trusted: need.official && variable === need.variable,
  };
}

/**
 * Anyone may have changed a suite, so neither its address nor its choice of variable counts until
 * the user approves it. Each front end says in its own words why there is no key.
 */
export function environmentKey(
  need: KeyNeed,
  spec: ModelSpec,
  user: { approves(variable: string): boolean; read(variable: string): string | undefined },
): EnvironmentKey {
  const rule = keyRule(need, spec);
  const allowed = rule.trusted || user.approves(rule.variable);
  return { ...rule, allowed, key: allowed ? user.read(rule.variable) : undefined };
}
