/** Where YAML needs a plain space: in the indentation, or after a dash or a key. */
const MISPLACED = /^[ -]*(?:[\w-]+:)?\u00a0/m;

/** Text copied from a web page has these, and no parser's message names them. */
export function noBreakSpaceCure(yaml: string): string | undefined {
  const offset = yaml.search(MISPLACED);
  if (offset < 0) return undefined;
  const line = yaml.slice(0, offset).split("\n").length;
  return `Line ${line} has a no-break space. Type a plain space in its place.`;
}
