import { isBlank, type Line, type Lines } from "./lines";

const OPENING = /^```\w*\s*$/;
const CLOSING = /^```\s*$/;
const MAX_HELD_LINES = 100;

/** Blanks the Markdown fence around a whole file, as when it is pasted from a chat. */
export async function* withoutFence(lines: Lines): AsyncGenerator<Line[]> {
  let isFenced: boolean | undefined;
  /** A fence and the blank lines after it, until it is known whether they end the file. */
  const held: Line[] = [];

  function pass(line: Line): Line[] {
    if (isFenced === undefined && !isBlank(line)) {
      isFenced = OPENING.test(line.text);
      if (isFenced) return [{ ...line, text: "" }];
    }
    if (!isFenced) return [line];
    if (held.length > 0 && held.length < MAX_HELD_LINES && isBlank(line)) {
      held.push(line);
      return [];
    }
    const released = held.splice(0);
    (CLOSING.test(line.text) ? held : released).push(line);
    return released;
  }

  for await (const batch of lines) yield isFenced === false ? batch : batch.flatMap(pass);
}
