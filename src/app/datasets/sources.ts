import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import type { DatasetSource } from "../../core/datasets/row";
import { codeOf, messageOf, UserError } from "../../core/errors";

const CHUNK_LENGTH = 64 * 1024;

export function fileSource(path: string): DatasetSource {
  async function* open(): AsyncGenerator<Uint8Array> {
    try {
      if (!(await stat(path)).isFile()) {
        throw new UserError(`${path} is not a file. Name a dataset, such as answers.jsonl.`);
      }
      yield* createReadStream(path, { highWaterMark: CHUNK_LENGTH }) as AsyncIterable<Buffer>;
    } catch (error) {
      throw error instanceof UserError ? error : readFailure(path, error);
    }
  }
  return { name: basename(path), path: resolve(path), open };
}

export function noSuchFile(path: string): UserError {
  return new UserError(`There is no file ${path}. Check the path.`);
}

export function readFailure(path: string, error: unknown): UserError {
  if (codeOf(error) === "ENOENT") return noSuchFile(path);
  return new UserError(`Cannot read ${path} (${messageOf(error)}).`);
}

/** An editor's text, saved or not. */
export function textSource(name: string, text: string, path?: string): DatasetSource {
  function* open(): Generator<Uint8Array> {
    for (let start = 0; start < text.length;) {
      // Chunks end with a line, so that no character is cut in two.
      const end = text.indexOf("\n", start + CHUNK_LENGTH) + 1 || text.length;
      yield Buffer.from(text.slice(start, end));
      start = end;
    }
  }
  return { name, path, open };
}
