// The parts of a message that are not text, in any vendor's dialect.

import { isInline, looksLikeImage } from "../../../images/hold-image";
import type { LooseImage } from "../../../images/image";
import { isObject } from "../../../json";
import { isList, member } from "./values";

/** `part` names it in a message's plain text. An image's `url` is as the row has it. */
export type Media = LooseImage | { part: string; unsent: string };

const MEDIA_TYPE = /^(?:input_|output_)?(image|audio|video|file|document|blob|uri)(?:_url|_file)?$/;
const TEXT_TYPE = /^(input_|output_)?text$/;
/** Gemini, Genkit and Bedrock give a part no type. */
const UNTYPED = ["inline_data", "file_data", "media", "image", "document", "video"];
/** A plain record is unlikely to have one of these. */
const VENDORS_KEYS = ["image_url", "input_audio", "file_id", "inline_data", "file_data"];
const WRAPPERS = [...UNTYPED, "image_url", "input_audio", "file", "source"];
const PLACES = ["url", "image_url", "file_uri", "uri", "path", "image", "file_data", "value"];
const BYTES = ["data", "base64", "bytes", "content"];

export function textIn(part: unknown): string | undefined {
  if (!isObject(part)) return undefined;
  const words = TEXT_TYPE.test(String(part.type)) ? [part.content, part.value] : [];
  return [part.text, ...words].find((value) => typeof value === "string");
}

export function readMedia(part: unknown): Media | undefined {
  if (!isObject(part)) return undefined;
  const type = typeof part.type === "string" ? part.type : undefined;
  if (type === undefined ? !isUntypedMedia(part) : !MEDIA_TYPE.test(type)) return undefined;
  const layers = layersOf(part);
  const textUnder = (names: string[]): string | undefined =>
    layers
      .flatMap((layer) => names.map((name) => member(layer, name)))
      .find((value) => typeof value === "string");
  const data = textUnder(BYTES);
  const url = textUnder(PLACES) ?? data;
  const said = textUnder(["mime_type", "media_type", "content_type", "modality"]);
  const named = type ?? UNTYPED.find((key) => member(part, key) !== undefined) ?? "";
  const kind = kindOf(named) ?? kindOfFile(said, url);
  const name = type ?? "file";
  if (kind !== "image" || url === undefined) return { part: name, unsent: kind };
  const isBytes = url === data && !isInline(url) && !looksLikeImage(url) && !url.includes("://");
  const detail = textUnder(["detail"]);
  return { url: isBytes ? `data:;base64,${url}` : url, part: name, ...(detail && { detail }) };
}

function isUntypedMedia(part: object): boolean {
  const inner = member(part, ...UNTYPED);
  if (!isObject(inner)) return false;
  if (member(part, "inline_data", "file_data") !== undefined) return true;
  return Object.keys(part).length === 1 && member(inner, "url", "source") !== undefined;
}

function layersOf(part: unknown): unknown[] {
  const inner = WRAPPERS.map((name) => member(part, name)).find(isObject);
  return inner ? [part, ...layersOf(inner)] : [part];
}

function kindOf(name: string): string | undefined {
  return /image|audio|video/.exec(name)?.[0];
}

/** `image`, `audio`, `video` or `file`, by a media type if there is one. */
export function kindOfFile(mediaType: string | undefined, url = ""): string {
  const said = mediaType ?? /^data:([^;,]+)/.exec(url)?.[1];
  if (said !== undefined) return kindOf(said) ?? "file";
  return looksLikeImage(url) ? "image" : "file";
}

/** Ollama lists a message's images beside its text, and so does a message that has been read. */
export function listedImages(value: unknown): (LooseImage & { at?: number })[] {
  if (!isList(value)) return [];
  return value.flatMap((item) => {
    if (typeof item === "string") return { url: item };
    const url = member(item, "url", "value") ?? member(member(item, "image_url"), "url");
    if (!isObject(item) || typeof url !== "string") return [];
    const texts = Object.entries(item).filter(
      ([key, text]) => ["detail", "name", "part"].includes(key) && typeof text === "string",
    );
    return { ...Object.fromEntries(texts), url, at: Number(item.at ?? Infinity) };
  });
}

/**
 * The value as a message's content, if it is text and media with no message around them. A list of
 * records that have a `type` is not.
 */
export function bareParts(value: unknown): unknown[] | undefined {
  const parts = isObject(value) ? [value] : value;
  if (!isList(parts) || !parts.every(mayBePart)) return undefined;
  const others = parts.filter((part) => textIn(part) === undefined);
  if (others.length === 0 || !others.every(readMedia)) return undefined;
  const isSure = (part: unknown): boolean =>
    member(part, ...VENDORS_KEYS) !== undefined || isObject(member(part, "source", "media"));
  return others.length < parts.length || others.every(isSure) ? parts : undefined;
}

/** Quick, as every value of every row is asked. */
function mayBePart(part: unknown): boolean {
  if (!isObject(part)) return false;
  if (typeof part.type === "string") return TEXT_TYPE.test(part.type) || MEDIA_TYPE.test(part.type);
  return Object.keys(part).length <= 3 && !("role" in part);
}
