import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A whole file's text, as a browser reads it: UTF-8, unless a byte-order mark says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
