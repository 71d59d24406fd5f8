import { parse } from "yaml";

/** In a file of its own, so that the library loads only for a config that needs it. */
export function parseYaml(text: string): unknown {
  return parse(text, { merge: true, logLevel: "error" });
}
