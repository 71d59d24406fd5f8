import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { readFailure } from "../../../app";
import { evidentEncoding } from "../../../core/datasets/formats/encoding";
import { UserError } from "../../../core/errors";
import { parseExact } from "../../../core/json";

export const STANDARD_INPUT = "-";

const HEAD_BYTES = 1024;

export function describeFile(file: string): string {
  return file === STANDARD_INPUT ? "Standard input" : file;
}

/** Reads the files of one command, of which one at most may be standard input. */
export class TextReader {
  private inputIsTaken = false;

  /** Whether something may be piped in that no flag has asked for. */
  get hasPipe(): boolean {
    return !this.inputIsTaken && !process.stdin.isTTY;
  }

  /** The line break that ends a file is no part of its text. */
  async text(file: string): Promise<string> {
    return decode(await this.bytes(file), file).replace(/\r?\n$/, "");
  }

  async texts(files: string[] = []): Promise<string[]> {
    const texts: string[] = [];
    for (const file of files) texts.push(await this.text(file));
    return texts;
  }

  /** A JSON document, or the list of the values in a JSONL file. */
  async json(file: string): Promise<unknown> {
    const text = await this.text(file);
    if (text.trim() === "") throw new UserError(`${describeFile(file)} is empty. Give it JSON.`);
    const whole = parsed(text);
    if (whole !== undefined) return whole;
    return text.split("\n").flatMap((line, index) => {
      if (line.trim() === "") return [];
      const value = parsed(line);
      if (value !== undefined) return [value];
      const where = index === 0 ? "" : ` (see line ${index + 1})`;
      throw new UserError(`${describeFile(file)} is neither JSON nor JSONL${where}.`);
    });
  }

  private async bytes(file: string): Promise<Buffer> {
    if (file !== STANDARD_INPUT) {
      return readFile(file).catch((error: unknown) => Promise.reject(readFailure(file, error)));
    }
    if (this.inputIsTaken) {
      throw new UserError("Standard input can give one text only. Put the other in a file.");
    }
    this.inputIsTaken = true;
    return buffer(process.stdin);
  }
}

function parsed(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

function decode(bytes: Buffer, file: string): string {
  const encoding = evidentEncoding(bytes.subarray(0, HEAD_BYTES)) ?? "UTF-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(`${describeFile(file)} is not text in UTF-8 or UTF-16. Save it as UTF-8.`);
  }
}
