// A model's extra headers. Settings are written to journals, so they hold no header's value.

import { digest } from "../hash";

/** The variable that holds a secret value. It is sent only where the user lets that variable go. */
export interface SecretHeader {
  env: string;
}

/** A value that was written out. As JSON it is only a digest, which still tells values apart. */
export class SealedHeader {
  readonly digest: string;
  readonly #value: string;

  constructor(value: string) {
    this.digest = digest(value);
    this.#value = value;
  }

  /** Undefined in a copy that was read back from a journal. */
  get value(): string | undefined {
    return this.#value;
  }
}

export type ExtraHeaders = Record<string, string | SecretHeader | SealedHeader>;

/** By lower-case name. Undefined if there are none. */
export function sealHeaders(
  headers: ExtraHeaders = {},
): Record<string, SecretHeader | SealedHeader> | undefined {
  const entries = Object.entries(headers).map(
    ([name, value]) =>
      [name.toLowerCase(), typeof value === "string" ? new SealedHeader(value) : value] as const,
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function isHeaderValue(text: string): boolean {
  return /^[\x20-\x7e]+$/.test(text);
}
