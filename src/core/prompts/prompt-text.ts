import { messageOf } from "../errors";
import type { Problem } from "../problem";
import type { ReadReference } from "./template";

/** Lines and columns count from 1. */
export interface Place {
  line: number;
  column: number;
}

export const START: Place = { line: 1, column: 1 };

/** What keeps a prompt file from being used, or a row from filling it. */
export class Mistake extends Error {
  constructor(
    readonly place: Place,
    message: string,
  ) {
    super(message);
  }
}

/** A prompt file while it is being read. */
export class PromptText {
  readonly text: string;
  readonly warnings: Problem[] = [];
  /** The files that it has referred to, and where. */
  readonly included: { path: string; place: Place; text: string }[] = [];
  private lineStarts: number[] | undefined;

  constructor(
    text: string,
    private readonly readReference: ReadReference,
  ) {
    this.text = tidy(text);
  }

  placeOf(offset: number): Place {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    const above = this.lineStarts.findLastIndex((start) => start <= offset);
    return { line: above + 1, column: offset - (this.lineStarts[above] ?? 0) + 1 };
  }

  warn(place: Place, message: string): void {
    this.warnings.push({ ...place, severity: "warning", message });
  }

  /** The text of a file that is referred to at this place. */
  async read(path: string, place: Place): Promise<string | undefined> {
    try {
      const text = await this.readReference(path);
      if (text) this.included.push({ path, place, text });
      return text && tidy(text);
    } catch (error) {
      throw new Mistake(place, messageOf(error));
    }
  }
}

export function noSuchReference(path: string): string {
  return `There is no file ${path}. Check its path, which starts at the prompt's folder.`;
}

/** A checkout's line endings must not change what is sent, or it would be paid for twice. */
function tidy(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}
