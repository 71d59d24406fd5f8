import { type Connection, environmentKey, type KeyNeed, keyRule, secretNeeds } from "../app";
import { codeRefusal, type RunCode } from "../core/checks/code";
import { UserError } from "../core/errors";
import type { ModelSpec } from "../core/models/model";
import { resolveJudges, withAddress } from "../core/suite/resolve-judges";
import type { Suite } from "../core/suite/schema";
import type { Options } from "./public";

/**
 * Keys from the program, else from the environment. Anyone may have changed a suite, so a variable
 * goes only to its provider's own origin, or where the program's own options send it.
 */
export class ProgramKeys implements Connection {
  private readonly given: Map<string, string | undefined>;
  private readonly mayRunCode: boolean;
  private readonly read = new Map<string, string | undefined>();

  constructor(
    private readonly overrides: Suite,
    { keys = {}, allowCode }: Options = {},
  ) {
    this.mayRunCode = allowCode === true;
    this.given = new Map(
      Object.entries(keys).map(([address, key]) => [new URL(address).origin, key]),
    );
  }

  /** Whether the variables that were read still hold the same keys. */
  get current(): boolean {
    for (const [variable, key] of this.read) if (process.env[variable] !== key) return false;
    return true;
  }

  readonly allowCode = (code: RunCode): void => {
    if (!this.mayRunCode) throw codeRefusal(code, "If you trust it, pass allowCode: true.");
  };

  // eslint-disable-next-line @typescript-eslint/require-await -- a missing key must reject, not throw
  readonly key = async (need: KeyNeed, spec: ModelSpec): Promise<string | undefined> => {
    const own = need.header === undefined && this.given.get(need.origin);
    if (own) return own;
    const { key, variable, expected, allowed } = environmentKey(need, spec, {
      approves: (name) => this.asksFor(name, need),
      read: (name) => {
        this.read.set(name, process.env[name]);
        return process.env[name]?.trim();
      },
    });
    if (key || !expected) return key;

    if (need.header !== undefined) {
      throw new UserError(
        allowed
          ? `${spec.model} needs its header ${need.header}. Set ${variable}.`
          : `${variable} is not sent to ${need.origin}, as only the suite asks for that. If you trust it, pass the model with its baseUrl and headers as an option.`,
      );
    }
    const option = `pass keys: { "${need.origin}": key }`;
    throw new UserError(
      allowed
        ? `${spec.model} needs a key. Set ${variable}, or ${option}.`
        : `${variable} is not sent to ${need.origin}, as only the suite asks for that. If you trust it, ${option}.`,
    );
  };

  private asksFor(variable: string, { origin }: KeyNeed): boolean {
    const layers = { overrides: this.overrides };
    const { judge, jury = [judge], fallback, embeddings } = resolveJudges(layers);
    const targets = [this.overrides.target ?? []].flat().flatMap((target) => {
      const spec = typeof target === "string" ? { model: target } : target;
      return spec.model === undefined ? [] : withAddress({ ...spec, model: spec.model }, layers);
    });
    const { writer } = this.overrides;
    const others = [embeddings ?? [], writer === undefined ? [] : withAddress(writer, layers)];
    return [...jury, ...fallback, ...targets, ...others.flat()].some((spec) => {
      // Without an address from the program, only a provider's own can have been meant.
      return needsOf(spec).some(
        ({ need, spec: naming }) =>
          (naming.baseUrl ?? naming.apiKeyEnv) !== undefined &&
          need.origin === origin &&
          keyRule(need, naming).variable === variable,
      );
    });
  }
}

/** The address may be the suite's to give. */
function needsOf(spec: ModelSpec): ReturnType<typeof secretNeeds> {
  try {
    return secretNeeds(spec);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
