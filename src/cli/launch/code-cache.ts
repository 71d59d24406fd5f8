import { hash } from "node:crypto";
import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

type Wrapper = (require: NodeJS.Require, module: object, dirname: string) => void;

const SEAL_BYTES = 64;

/**
 * Runs a bundle with the code that V8 compiled for it before, and gives the function that saves
 * that code. It is kept beside the bundle, so only those who could change the program can change it.
 */
export function runWithCodeCache(bundle: string): () => void {
  const source = readFileSync(bundle);
  const path = `${bundle}.v8-${process.versions.v8}-${process.arch}.cache`;
  const cachedData = readCache(path, source);
  const wrapped = `(function (require, module, __dirname) {${source.toString()}\n})`;
  const script = new Script(wrapped, { filename: bundle, cachedData });
  (script.runInThisContext() as Wrapper)(createRequire(bundle), {}, dirname(bundle));
  return () => {
    if (!cachedData || script.cachedDataRejected) writeCache(path, source, script);
  };
}

/** V8 checks neither that the source is the same nor that the code is whole. */
function sealOf(source: Buffer, code: Buffer): Buffer {
  return Buffer.concat([hash("sha256", source, "buffer"), hash("sha256", code, "buffer")]);
}

function readCache(path: string, source: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const code = bytes.subarray(SEAL_BYTES);
    return sealOf(source, code).equals(bytes.subarray(0, SEAL_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(path: string, source: Buffer, script: Script): void {
  const draft = `${path}.${process.pid}`;
  try {
    accessSync(dirname(path), constants.W_OK);
    const code = script.createCachedData();
    try {
      writeFileSync(draft, Buffer.concat([sealOf(source, code), code]), { mode: 0o644 });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // An installation that cannot be written to starts a little slower, and that is all.
  }
}
