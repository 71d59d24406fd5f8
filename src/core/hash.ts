import { hash } from "node:crypto";

/** A hexadecimal SHA-256, cut to `length` characters. */
export function digest(text: string, length = 16): string {
  return hash("sha256", text, "hex").slice(0, length);
}
