/** Something that should not be in an answer. Its pattern must take linear time. */
export interface Detector {
  /** As a reason names it, such as "an email address". */
  what: string;
  pattern: RegExp;
  /** Tells the real thing from what only looks like it. Gets the first group, if there is one. */
  isReal?: (found: string) => boolean;
}

export interface Leak {
  what: string;
  start: number;
  end: number;
}

/** In the order of the text. Where two overlap, the first is kept. */
export function findLeaks(text: string, detectors: Detector[]): Leak[] {
  const found = detectors.flatMap(({ what, pattern, isReal }) =>
    [...text.matchAll(pattern)]
      .filter((match) => isReal?.(match[1] ?? match[0]) ?? true)
      .map(({ index, 0: whole }) => ({ what, start: index, end: index + whole.length })),
  );
  const leaks: Leak[] = [];
  for (const leak of found.sort((first, second) => first.start - second.start)) {
    const last = leaks.at(-1);
    if (last && leak.start < last.end) last.end = Math.max(last.end, leak.end);
    else leaks.push(leak);
  }
  return leaks;
}
