import { textsIn } from "../json";
import type { Check } from "./check";

/** As in `{{city}}` or `{{ order.items[0] }}`. */
export const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;

/** The name in each placeholder of a check's values, as often as it stands there. */
export function placeholdersIn(check: Check): string[] {
  return textsOf(check).flatMap((text) =>
    Array.from(text.matchAll(PLACEHOLDER), ([, name = ""]) => name.trim()),
  );
}

function textsOf(check: Check): string[] {
  if ("values" in check) return check.values;
  if (check.type === "regex") return [check.pattern];
  return check.type === "equalsJson" ? textsIn(check.value) : [];
}
