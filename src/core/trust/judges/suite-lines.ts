import { stringify } from "yaml";
import type { NamedModel, Ranking } from "./report";

/** The lines of a suite that name the best judge, or a jury that is shown to beat it. */
export function suiteLines({ judges, juries, recommended }: Ranking): string | null {
  const entryFor = (name: string | null): NamedModel | string | undefined => {
    const spec = judges.find(({ judge }) => judge === name)?.spec;
    const isPlain = Object.values<unknown>(spec ?? {}).filter(Boolean).length === 1;
    return isPlain ? spec?.model : spec;
  };
  // With labels, a suite's jury is always weighted.
  const jury = juries.find(({ kind, gap }) => kind === "weighted" && gap.verdict === "better");
  if (jury)
    return stringify({ jury: jury.members.map(({ judge }) => entryFor(judge)) }, { lineWidth: 0 });
  return recommended === null
    ? null
    : stringify({ judge: entryFor(recommended) }, { lineWidth: 0 });
}
