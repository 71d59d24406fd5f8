import { codeOf, messageOf } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import { timeCall } from "../../core/models/call-time";
import type { Model } from "../../core/models/model";
import { programEndpoint, type ProgramOptions, programReply, TOO_MUCH_OUTPUT } from "./program";
import type { ProcessResult } from "./run-process";

const STDERR_SHOWN = 1000;

/** The command keeps its own time, to quote its standard error and not be run again. */
const ENGINE_GRACE_SECONDS = 10;

interface CommandOptions extends ProgramOptions {
  words: string[];
  folder: string;
  /** The request is then a JSON list of more words. */
  takesArguments?: boolean;
  timeoutSeconds: number;
}

/** Starts the author's program once for each row. A failure is not retried, as it may have acted. */
export function commandModel(options: CommandOptions): Model {
  const { words, folder, timeoutSeconds, conceal } = options;
  return {
    ...programEndpoint(options, JSON.stringify([folder, words])),
    timeoutSeconds: timeoutSeconds + ENGINE_GRACE_SECONDS,
    async complete({ messages }, { signal }) {
      const { runProcess } = await import("./run-process");
      const request = messages[0]?.content ?? "";
      const more = options.takesArguments ? (JSON.parse(request) as string[]) : [];
      const input = options.takesArguments ? "" : `${request}\n`;
      const stopClock = timeCall(signal);
      const result = await runProcess([...words, ...more], {
        folder,
        input,
        timeoutSeconds,
        signal,
      }).catch((error: unknown) => {
        throw startFailure(error, options);
      });
      stopClock();
      if (result.end === 0) return programReply(conceal(result.stdout), options);
      throw failure(result, options);
    },
  };
}

function startFailure(error: unknown, { words: [program], folder }: CommandOptions): CallError {
  const reasons: Record<string, string> = {
    ENOENT: `there is no such program on the PATH, or from ${folder}. Check the command in the suite.`,
    EACCES: "it is not executable. Put its interpreter first, as in python app.py.",
  };
  const reason = reasons[codeOf(error) ?? ""] ?? `${messageOf(error)}. Check the command.`;
  return new CallError("start", "stop-run", `Cannot start ${program}: ${reason}`);
}

function failure({ end, stderr }: ProcessResult, options: CommandOptions): CallError {
  const { name, timeoutSeconds, conceal } = options;
  const said = conceal(stderr).trim();
  const tail = said.length > STDERR_SHOWN ? `…${said.slice(-STDERR_SHOWN)}` : said;
  const quoted = tail ? `Its standard error: ${tail}` : "It wrote nothing to standard error.";
  const fail = (code: string, what: string): CallError =>
    new CallError(code, "fail-row", `${name} ${what} ${quoted}`);

  if (end === "overflow") return fail("too-long", TOO_MUCH_OUTPUT);
  if (end === "timeout") {
    const cure = "Raise timeoutSeconds in the suite, or lower concurrency.";
    return fail("timeout", `did not finish within ${timeoutSeconds} s. ${cure}`);
  }
  return fail("exit", typeof end === "number" ? `exited with ${end}.` : `was ended by ${end}.`);
}
