import type { Suite } from "./schema";

/** The files and folders that a suite's programs depend on, as it names them. */
export function targetFilesOf({ target }: Suite): string[] {
  return [target ?? []].flat().flatMap((one) => (typeof one === "string" ? [] : (one.files ?? [])));
}
