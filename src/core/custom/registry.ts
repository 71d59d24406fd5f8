// A program's own providers, checks and metrics. Suites name them `custom:NAME`, so the command and
// the editor can read such a suite, and no later built-in can take a program's name.

import type { RowContent } from "../datasets/row";
import { UserError } from "../errors";
import type { ModelRequest } from "../models/model";
import { quoteAll } from "../text";

export const CUSTOM = "custom";
export const CUSTOM_NAME = /^[A-Za-z][\w-]{0,63}$/;
export const CUSTOM_NAME_RULE = "a letter, then letters, digits, - or _";

interface Versioned {
  name: string;
  version: string;
}

/** What a check or a metric is given. */
export interface Examined {
  output: string;
  input: string;
  references: string[];
  item: Omit<RowContent, "checks">;
  signal: AbortSignal;
}

export interface CustomCall extends ModelRequest {
  model: string;
  params: Record<string, unknown>;
  maxTokens: number | undefined;
  signal: AbortSignal;
}

/** What they give back is the program's doing, so it is unknown until it has been checked. */
export interface Customs {
  provider: Versioned & {
    paid?: boolean;
    accepts?: readonly string[];
    complete(call: CustomCall): unknown;
  };
  check: Versioned & { examine(answer: Examined): unknown };
  metric: Versioned & { examine(answer: Examined): unknown };
}

export type CustomKind = keyof Customs;

const REGISTRARS = {
  provider: "registerProvider",
  check: "registerCheck",
  metric: "registerMetric",
};

const registered: { [Kind in CustomKind]: Map<string, Customs[Kind]> } = {
  provider: new Map(),
  check: new Map(),
  metric: new Map(),
};

let revision = 0;

/** Takes the place of any other of its kind and name. */
export function register<Kind extends CustomKind>(kind: Kind, custom: Customs[Kind]): void {
  registered[kind].set(custom.name, custom);
  revision++;
}

/** Changes with every registration. */
export function registryRevision(): number {
  return revision;
}

export function requireCustom<Kind extends CustomKind>(kind: Kind, name: string): Customs[Kind] {
  const custom = registered[kind].get(name);
  if (custom) return custom;
  const known = [...registered[kind].keys()];
  throw new UserError(
    `The custom ${kind} "${name}" is not registered. It exists only in a program that calls ` +
      `${REGISTRARS[kind]} from the judgelens library before it judges.` +
      (known.length > 0 ? ` This program has ${quoteAll(known)}.` : ""),
  );
}

/** The NAME of `custom:NAME`, or of `custom:NAME:MODEL`. */
export function customNameIn(name: string): string | undefined {
  return name.startsWith(`${CUSTOM}:`) ? name.split(":")[1]?.trim() : undefined;
}
