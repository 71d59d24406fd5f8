import { toMistakes } from "./check-suite";
import { type GuidelinesFile, guidelinesSchema } from "./guidelines-schema";
import { parseChecked, type SuiteProblem } from "./parse-suite";

/** Gives the file, or the mistakes that stand in its way, each at its place. */
export function parseGuidelines(yaml: string): {
  value?: GuidelinesFile;
  problems: SuiteProblem[];
} {
  return parseChecked(yaml, "The file", (data) => {
    const { data: value, error } = guidelinesSchema.safeParse(data, { jitless: true });
    const suggest = (): string => "Remove it, or check its spelling and indentation.";
    return { value, mistakes: toMistakes(error?.issues ?? [], [], suggest) };
  });
}
