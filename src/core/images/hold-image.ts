import { hash } from "node:crypto";
import { UserError } from "../errors";
import { excerpt } from "../text";
import { isWebAddress, type LooseImage, SOURCE } from "./image";

const MOST_MEGABYTES = 20;

/** What every provider takes, by the bytes that each starts with. */
const SIGNATURES = Object.entries({
  png: /^89504e470d0a1a0a/,
  jpeg: /^ffd8ff/,
  gif: /^474946383[79]61/,
  webp: /^52494646.{8}57454250/,
});
/** The same in base64, which Ollama and Bedrock write with nothing before it. */
const BARE_BASE64 = /^(iVBORw0KGg|\/9j\/|R0lGOD|UklGR)/;

export interface ImageFile {
  /** The reference to its bytes. */
  url: string;
  file?: string;
  bytes?: () => Uint8Array;
}

/** Finds an image by its path. Throws a `UserError`, with the fix, for one that may not be sent. */
export type ReadImage = (path: string) => ImageFile;

/** Whether the text holds the bytes themselves. */
export function isInline(written: string): boolean {
  return /^data:/i.test(written) || BARE_BASE64.test(written);
}

export function looksLikeImage(written: string): boolean {
  return (
    /^data:image\//i.test(written) ||
    BARE_BASE64.test(written) ||
    /\.(png|jpe?g|gif|webp)(\?\S*)?$/i.test(written)
  );
}

/** Puts a reference in place of the image as it was written. Without `read`, no file is opened. */
export function holdImage({ url: written, ...image }: LooseImage, read?: ReadImage): LooseImage {
  const named = written.trim();
  if (isWebAddress(named)) return { ...image, url: named, [SOURCE]: { written } };
  if (isInline(named)) {
    const bytes = (): Uint8Array => decode(named);
    return { ...image, url: referenceTo(bytes(), "The data URL"), [SOURCE]: { written, bytes } };
  }
  if (named === "") throw new UserError("It is empty. Give a path, an address or a data URL.");
  if (!read) {
    throw new UserError(
      `${excerpt(named, 80)} is not read, as these rows do not come from a file here. Give the image as a data URL or an address.`,
    );
  }
  const { url, ...found } = read(named);
  const name = found.file === undefined ? image.name : named;
  return { ...image, url, name, [SOURCE]: { written, ...found } };
}

function decode(written: string): Buffer {
  const [head = ""] = /^data:[^,]*,/i.exec(written) ?? [];
  return Buffer.from(written.slice(head.length), "base64");
}

export function requireSmall(size: number, name: string): void {
  if (size <= MOST_MEGABYTES * 2 ** 20) return;
  throw new UserError(`${name} is larger than ${MOST_MEGABYTES} MB. Scale the image down.`);
}

export function imageTypeOf(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString("hex");
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

/** The type comes from the bytes, whatever the name says. */
export function referenceTo(bytes: Uint8Array, name: string): string {
  requireSmall(bytes.length, name);
  const type = imageTypeOf(bytes);
  if (type) return `image:${hash("sha256", bytes, "hex").slice(0, 32)}.${type}`;
  throw new UserError(`${name} is not a PNG, JPEG, GIF or WebP image. Convert it to one of these.`);
}

export function badImage(reason: string): string {
  return `has an image that cannot be sent. ${reason}`;
}

/** It reads on from "This row". `kind` is `audio`, `video` or `file`. */
export function unsent(kind: string): string {
  if (kind === "image")
    return badImage("Its part holds no image. Give a path, an address or a data URL.");
  const what = kind === "file" ? "a file that is not an image" : kind;
  return `holds ${what}, which cannot be sent to a model. Put its text in its place, or remove the row.`;
}
