import type { ImprovementReport } from "./report";

export type PublishedImprovement = Omit<
  ImprovementReport,
  "settings" | "original" | "takesGenerated"
> & {
  /** The prompt's absolute path. */
  path: string;
  written: boolean;
};

/** As the command and the library give it to programs, with the answer first. */
export function publishedImprovement(
  report: ImprovementReport,
  written: boolean,
): PublishedImprovement {
  const { settings, original, takesGenerated, ...published } = report;
  const { format, verdict, delta, interval, prompt, rows, calls, ...rest } = published;
  return {
    format,
    verdict,
    delta,
    interval,
    prompt,
    rows,
    calls,
    path: original.path,
    written,
    ...rest,
  };
}
