import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import type { CodeLanguage, CodeResult } from "../../core/checks/code";
import { messageOf } from "../../core/errors";
import { asText, type JsonObject, tryParseObject } from "../../core/json";
import { excerpt } from "../../core/text";
import { JAVASCRIPT_HOST, PYTHON_HOST } from "./code-hosts";
import { MOST_OUTPUT_BYTES } from "./program";
import { killTree, startProcess } from "./run-process";

/** A key can be in a variable of any name, so only those that an interpreter needs are passed on. */
const PASSED_ON = new RegExp(
  "^(PATH|PATHEXT|HOME|USER|USERNAME|USERPROFILE|LANG|LANGUAGE|LC_\\w+|TZ|TMPDIR|TEMP|TMP|CI" +
    "|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|APPDATA|LOCALAPPDATA|PROGRAMDATA|XDG_\\w+_HOME" +
    "|(DY)?LD_LIBRARY_PATH|NODE_PATH|PYTHON(PATH|HOME|USERBASE)|VIRTUAL_ENV|CONDA_PREFIX" +
    "|PYENV_(ROOT|VERSION))$",
  "i",
);

const PRINTED_KEPT = 16 * 1024;
const PRINTED_SHOWN = 600;

/** How long the last words of a process that has ended may take to arrive. */
const LINGER_MS = 200;

export interface CodeProcessOptions {
  folder: string;
  /** The interpreter, where there is Python to run. */
  python?: string;
  /** Takes keys out of a text, before it can reach a journal. */
  conceal: (text: string) => string;
}

export type Reply = CodeResult | { timedOut: true };

/** One interpreter, which answers one request at a time until it ends. */
export class CodeProcess {
  isAlive = true;
  private readonly child: ChildProcess;
  private readonly requests: Writable;
  private readonly token = randomUUID();
  private received = "";
  private printed = "";
  private settle: ((reply: Reply) => void) | undefined;

  constructor(
    language: CodeLanguage,
    private readonly options: CodeProcessOptions,
  ) {
    const child = start(language, options);
    this.child = child;
    const [stdin, stdout, stderr, channel] = child.stdio;
    const isPython = language === "python";
    this.requests = (isPython ? stdin : channel) as Writable;
    const replies = (isPython ? stdout : channel) as Readable;
    for (const stream of child.stdio) stream?.on("error", () => undefined);
    replies.setEncoding("utf8").on("data", (text: string) => this.receive(text));
    for (const stream of isPython ? [stderr] : [stdout, stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => {
        this.printed = (this.printed + text).slice(-PRINTED_KEPT);
      });
    }
    child.on("error", (error) => this.end({ fault: `could not be started: ${messageOf(error)}` }));
    child.on("exit", (code, signal) => {
      this.isAlive = false;
      const crashed = (): void => this.end({ fault: this.describeEnd(code ?? signal) });
      child.on("close", crashed);
      setTimeout(crashed, LINGER_MS).unref();
    });
  }

  ask(request: JsonObject, timeoutSeconds: number): Promise<Reply> {
    this.printed = "";
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.end({ timedOut: true }), timeoutSeconds * 1000);
      this.settle = (reply) => {
        this.settle = undefined;
        clearTimeout(timer);
        resolve(reply);
      };
      // Some versions of Node's readline end a line at these.
      const line = asText({ ...request, token: this.token })
        .replaceAll("\u2028", "\\u2028")
        .replaceAll("\u2029", "\\u2029");
      this.requests.write(`${line}\n`);
    });
  }

  /** Ends it with all that it has started. A request that is under way gets this reply. */
  end(reply: Reply): void {
    this.isAlive = false;
    killTree(this.child);
    for (const stream of this.child.stdio) stream?.destroy();
    this.settle?.(reply);
  }

  private receive(text: string): void {
    this.received += text;
    if (this.received.length > MOST_OUTPUT_BYTES) {
      return this.end({ fault: "returned more than 4 MB" });
    }
    if (!text.includes("\n")) return;
    const lines = this.received.split("\n");
    this.received = lines.pop() ?? "";
    // An interpreter's wrapper may print before the host has the streams.
    const line = lines.find((one) => one.startsWith(this.token));
    if (line === undefined) return;
    const reply = tryParseObject(this.options.conceal(line.slice(this.token.length)));
    if (!reply) return this.end({ fault: "gave a result that cannot be read" });
    const { value, threw, fault } = reply;
    if (typeof threw === "string") this.settle?.({ fault: `threw ${brief(threw)}`, threw: true });
    else this.settle?.(typeof fault === "string" ? { fault: brief(fault) } : { value });
  }

  private describeEnd(end: number | string | null): string {
    const how = typeof end === "number" ? `exited with ${end}` : `was ended by ${end}`;
    const said = this.options.conceal(this.printed).trim();
    if (said === "") return `crashed: its process ${how}`;
    const tail = said.length > PRINTED_SHOWN ? `…${said.slice(-PRINTED_SHOWN)}` : said;
    return `crashed: its process ${how}. It last printed: ${tail.replace(/\.$/, "")}`;
  }
}

function brief(text: string): string {
  return excerpt(text, PRINTED_SHOWN).replace(/\.$/, "");
}

function start(language: CodeLanguage, { folder, python }: CodeProcessOptions): ChildProcess {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)),
  );
  if (language === "javascript") {
    // In the editor, this is the editor's own program, which the variable turns into Node.
    return startProcess([process.execPath, "-e", JAVASCRIPT_HOST], {
      cwd: folder,
      env: { ...env, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
  }
  // On Windows the interpreter may be a batch file, which cannot take an argument of several lines.
  const boot = "import os; exec(os.environ.pop('JUDGELENS_PYTHON_HOST'))";
  return startProcess([python ?? "python3", "-B", "-u", "-c", boot], {
    cwd: folder,
    env: { ...env, PYTHONUTF8: "1", JUDGELENS_PYTHON_HOST: PYTHON_HOST },
  });
}
