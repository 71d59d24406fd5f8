import { LosslessNumber } from "lossless-json";
import { isObject, type JsonObject, tryParse } from "../../json";
import { setField } from "./tree";

const MAX_SIZE = 1024 * 1024;
const MAX_DEPTH = 16;
// Both may also match inside text, which only sends a row the slow way.
const KEY_END = /"\s*:/g;
const NUMBER = /[:,[]\s*(-?\d[\d.eE+-]*)(?=\s*[,\]}])/g;

/** Reads a row with the built-in parser, which is much faster, unless it could lose a digit or a key. */
export function plainRow(text: string): JsonObject | undefined {
  if (text.length > MAX_SIZE || !text.startsWith("{") || !text.endsWith("}")) return undefined;
  const row = tryParse(text);
  if (!isObject(row)) return undefined;
  let keys = 0;
  let hasNumbers = false;
  let isDeep = false;

  function exact(value: unknown, depth: number): unknown {
    isDeep ||= depth > MAX_DEPTH;
    if (typeof value === "number") {
      hasNumbers = true;
      return Number.isFinite(value) ? new LosslessNumber(String(value)) : value;
    }
    if (isDeep) return value;
    if (Array.isArray(value)) return value.map((item) => exact(item, depth + 1));
    if (isObject(value)) {
      for (const key of Object.keys(value)) {
        keys++;
        setField(value, key, exact(value[key], depth + 1));
      }
    }
    return value;
  }

  exact(row, 0);
  if (isDeep || keys !== (text.match(KEY_END)?.length ?? 0)) return undefined;
  return !hasNumbers || numbersSurvive(text) ? row : undefined;
}

function numbersSurvive(text: string): boolean {
  return [...text.matchAll(NUMBER)].every(([, digits]) => String(Number(digits)) === digits);
}
