import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A whole file's text, as a browser reads it: UTF-8, unless a byte-order mark says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The bytes of `text` in the encoding of the file `like`, with its byte-order mark if it has one. */
export function encodeLike(like: Uint8Array, text: string): Buffer {
  const mark = Buffer.from(like.subarray(0, 3)).toString("hex");
  const marked = `\uFEFF${text.replace(/^\uFEFF/, "")}`;
  if (mark.startsWith("fffe")) return Buffer.from(marked, "utf16le");
  if (mark.startsWith("feff")) return Buffer.from(marked, "utf16le").swap16();
  return Buffer.from(mark === "efbbbf" ? marked : text);
}
