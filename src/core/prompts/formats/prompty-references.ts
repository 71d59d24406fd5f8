import { parse } from "yaml";
import { setField } from "../../datasets/formats/tree";
import { isObject, type JsonObject, keysOf, noteKey, noteOrder } from "../../json";
import { Mistake, noSuchReference } from "../prompt-text";
import type { Path, Settings } from "../settings";

const REFERENCE = /^\$\{(env|file):([^]*)\}$/i;

/** Replaces each `${file:…}` in the front matter by its content, and each `${env:…}` by its default. */
export async function resolveReferences(settings: Settings): Promise<void> {
  async function resolve(value: unknown, path: Path, mayRead: boolean): Promise<unknown> {
    if (Array.isArray(value)) {
      return Promise.all(value.map((item, index) => resolve(item, [...path, index], mayRead)));
    }
    if (isObject(value)) {
      const resolved: JsonObject = {};
      for (const key of keysOf(value)) {
        // No key is taken from a prompt, so its file is not even opened.
        if (/^api_?key$/i.test(key)) continue;
        const child = await resolve(value[key], [...path, key], mayRead);
        if (child === undefined) continue;
        noteKey(resolved, key);
        setField(resolved, key, child);
      }
      return resolved;
    }
    const [, kind, target = ""] = (typeof value === "string" && REFERENCE.exec(value.trim())) || [];
    if (kind?.toLowerCase() === "env") return defaultOf(settings, target, path);
    return kind && mayRead ? resolve(await contentOf(settings, target, path), path, false) : value;
  }
  settings.values = (await resolve(settings.values, [], true)) as JsonObject;
}

/** The environment is never read: it holds secrets, and a prompt is sent out and stored. */
function defaultOf(settings: Settings, target: string, path: Path): unknown {
  const [name = "", fallback] = target.split(/:(.*)/s);
  if (path.includes("connection") || path.includes("configuration")) {
    // An address that is not known must not pass for the provider's own.
    return fallback ?? (/endpoint|url/i.test(String(path.at(-1))) ? name : undefined);
  }
  if (fallback !== undefined) return /^-?\d+(\.\d+)?$/.test(fallback) ? Number(fallback) : fallback;
  settings.warn(
    path,
    `The environment is not read. Write a value, or a default: \${env:${name}:VALUE}.`,
  );
  return undefined;
}

async function contentOf(settings: Settings, name: string, path: Path): Promise<unknown> {
  const place = settings.placeOf(...path);
  const text = await settings.file.read(name.trim(), place);
  if (text === undefined) {
    // A run needs no sample.
    if (path[0] !== "sample") throw new Mistake(place, noSuchReference(name));
    settings.warn(path, noSuchReference(name));
    return undefined;
  }
  if (!/\.(json|ya?ml)$/i.test(name)) return text;
  try {
    const value: unknown = JSON.parse(JSON.stringify(parse(text, { logLevel: "error" })));
    noteOrder(value, parse(text, { logLevel: "error", mapAsMap: true }));
    return value;
  } catch {
    throw new Mistake(place, `${name} is not valid JSON or YAML. Open it, and correct it.`);
  }
}
