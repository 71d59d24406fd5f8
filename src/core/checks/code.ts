// The author's own JavaScript and Python: what is to run, and the way to run it.
import { UserError } from "../errors";
import { quoteAll } from "../text";

export type CodeLanguage = "javascript" | "python";

/** One function. It holds no path of this machine, so that it can be stored and hashed. */
export interface Code {
  language: CodeLanguage;
  /** From the folder of the code: the script, or the file in which the inline source is written. */
  file: string;
  /** The script's function. Default: its default export, or else `check`. */
  name?: string;
  /** Of the script's text, once it has been read. */
  hash?: string;
  /** The body of a function, which may use `await` in JavaScript. */
  inline?: { parameters: string[]; body: string };
}

/** All the code that a run may call. */
export interface RunCode {
  /** Where it runs, as an absolute path. */
  folder: string;
  functions: Code[];
  /** The test files that name a command, which needs the same consent. */
  commands?: string[];
}

/**
 * `value` is undefined where a JavaScript function returned nothing. A `fault` reads on from the
 * function's name, and has no full stop. `threw` is set where the function itself raised an error.
 */
export type CodeResult = { value: unknown } | { fault: string; threw?: true };

export interface CodeRunner {
  /** It never rejects. The arguments and the result are JSON. */
  call(code: Code, args: unknown[], timeoutSeconds?: number): Promise<CodeResult>;
  /** Ends its processes. Calls that are under way end as faults. */
  close(): void;
}

export function languageOf(file: string): CodeLanguage | undefined {
  if (/\.[cm]?js$/i.test(file)) return "javascript";
  return /\.py$/i.test(file) ? "python" : undefined;
}

/** As a suite writes it: `checks/tone.py`, or `checks/tone.py:polite`. */
export function scriptPath({ file, name }: Code): string {
  return name === undefined ? file : `${file}:${name}`;
}

/** Each file once, in order. */
export function codeFiles({ functions, commands = [] }: RunCode): string[] {
  return [...new Set([...functions.map(({ file }) => file), ...commands])];
}

/** Each front end says in its own words how to allow it. */
export function codeRefusal(code: RunCode, cure: string): UserError {
  return new UserError(`This run would execute the code in ${quoteAll(codeFiles(code))}. ${cure}`);
}
