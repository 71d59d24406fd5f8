/** Where a key moves the selection, or undefined if it is no such key. `from` is -1 for none. */
export function positionAfterKey(
  key: string,
  from: number,
  list: { total: number; rowsInSight: number },
): number | undefined {
  const targets: Record<string, number> = {
    ArrowDown: from + 1,
    ArrowUp: from - 1,
    PageDown: from + list.rowsInSight,
    PageUp: from - list.rowsInSight,
    Home: 0,
    End: list.total - 1,
  };
  const target = targets[key];
  if (target === undefined || list.total === 0) return undefined;
  return Math.min(Math.max(target, 0), list.total - 1);
}
