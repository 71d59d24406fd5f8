import type { PromptFile, Variant } from "../targets/variant";

export interface ChangedInclude {
  /** The path that the prompt gives. */
  name: string;
  /** Empty in a run whose prompt did not include it. */
  before: string;
  after: string;
}

interface IncludeChanges {
  changed: ChangedInclude[];
  /** Says which may have changed unseen. */
  notice: string | undefined;
}

/** How the files that two runs' prompts include differ. */
export function changedIncludes(
  old: Variant | undefined,
  now: Variant | undefined,
): IncludeChanges {
  const changed: ChangedInclude[] = [];
  const unknown: string[] = [];
  for (const name of Object.keys({ ...old?.prompt?.includes, ...now?.prompt?.includes })) {
    const [before, after] = [textOf(old?.prompt, name), textOf(now?.prompt, name)];
    if (before === undefined || after === undefined) unknown.push(name);
    else if (before !== after) changed.push({ name, before, after });
  }
  const notice =
    unknown.length > 0 && old?.fingerprint !== now?.fingerprint
      ? `One of the runs did not record ${unknown.join(", ")}, which may have changed too.`
      : undefined;
  return { changed, notice };
}

/** Undefined for a run of 0.1.0, which recorded no includes. */
function textOf(prompt: PromptFile | undefined, name: string): string | undefined {
  if (!prompt) return "";
  if (prompt.includes) return new Map(Object.entries(prompt.includes)).get(name) ?? "";
  return prompt.text.includes(name) ? undefined : "";
}
