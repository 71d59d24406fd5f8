/** Offsets in a document. */
export interface Span {
  start: number;
  end: number;
}

interface Edit {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** Where a span stands after an edit. It takes in what is typed at its edges or pasted over it. */
export function followEdit({ start, end }: Span, { rangeOffset, rangeLength, text }: Edit): Span {
  const editEnd = rangeOffset + rangeLength;
  const growth = text.length - rangeLength;
  if (rangeOffset >= end && editEnd > end) return { start, end };
  if (editEnd <= start && rangeOffset < start) return { start: start + growth, end: end + growth };
  return { start: Math.min(start, rangeOffset), end: Math.max(end, editEnd) + growth };
}
