import { UserError } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import { type Model, type ModelReply, OFFLINE } from "../../core/models/model";
import { commandWords } from "../../core/targets/command-line";
import { describeTarget, isModel, type ProgramSpec } from "../../core/targets/variant";
import type { Models } from "../../engine/session";
import { LOOKS_SECRET, redact } from "../../providers/http";
import { commandModel } from "../../providers/programs/command";
import { serviceModel } from "../../providers/programs/service";
import type { RunPlan } from "../plan/plan";
import type { TargetFiles } from "../plan/target-files";
import type { LoadedVariant } from "../plan/variants";
import {
  connect,
  connectEmbeddings,
  type Connection,
  connectJudges,
  directTransport,
  keyFor,
} from "./connect";

const SECRET_VARIABLE = /(KEY|TOKEN|SECRET|PASSWORD)$/i;

/** Makes every model of a run ready to be called. It makes no call. */
export async function connectModels(
  { settings, calls: { timeoutSeconds }, subject }: Pick<RunPlan, "settings" | "calls" | "subject">,
  given: Connection,
): Promise<Models> {
  const keys = new Set<string>();
  const connection: Connection = {
    ...given,
    async key(need, spec) {
      const key = await given.key(need, spec);
      if (key) keys.add(key.trim());
      return key;
    },
  };
  const ofTarget: Connection = {
    ...connection,
    key: (need, spec) => connection.key({ ...need, ofTarget: true }, spec),
  };
  return {
    target:
      subject && (await connectTarget(subject, { connection: ofTarget, keys, timeoutSeconds })),
    judges: await connectJudges(settings, connection),
    embeddings: settings.embeddings && (await connectEmbeddings(settings.embeddings, connection)),
  };
}

/** Makes a target ready to be called. It makes no call. */
async function connectTarget(subject: LoadedVariant, context: TargetContext): Promise<Model> {
  const { target } = subject;
  if (!isModel(target)) return connectProgram(target, subject, context);
  if (target.model === OFFLINE) {
    throw new UserError("A target must be a model that writes, such as openai:gpt-5-mini.");
  }
  const model = await connect(target, context.connection).catch((error: unknown) => {
    if (error instanceof UserError) error.message = reworded(error.message);
    throw error;
  });
  const complete = model.complete.bind(model);
  return Object.assign(model, {
    complete: (...call: Parameters<Model["complete"]>) => complete(...call).catch(asTargetSeesIt),
  });
}

/** Providers speak of the judge, to which an empty reply is a failure and not a bad answer. */
function asTargetSeesIt(error: unknown): ModelReply {
  if (!(error instanceof CallError)) throw error;
  if (error.code === "empty-reply") return { text: "", usage: error.details.usage };
  error.message = reworded(error.message);
  throw error;
}

function reworded(message: string): string {
  return message
    .replaceAll(/(?<![\w:/.-])judge\b(?!-)/g, "target")
    .replace(
      "as baseUrl in the suite, or as --base-url",
      "as the target's baseUrl, or as --target-base-url",
    );
}

interface TargetContext {
  connection: Connection;
  /** The keys that the run's models are given, which a program must not pass on to a journal. */
  keys: ReadonlySet<string>;
  timeoutSeconds: number;
}

/** Makes the author's command or service ready to be called. It starts and calls nothing. */
async function connectProgram(
  spec: ProgramSpec,
  { folder, files }: LoadedVariant,
  { connection, keys, timeoutSeconds }: TargetContext,
): Promise<Model> {
  const { command = [], url, keyHeader, version, concurrency } = spec;
  const words = commandWords(command);
  const inherited = Object.entries(process.env).flatMap(([name, value = ""]) =>
    SECRET_VARIABLE.test(name) ? [value.trim()] : [],
  );
  const common = {
    name: describeTarget(spec),
    identity: {
      program: url ?? [withLowerDrive(folder), words],
      version,
      files: files?.fingerprint,
    },
    maxConcurrency: concurrency,
    conceal: (text: string) =>
      [...keys, ...inherited].filter((key) => LOOKS_SECRET.test(key)).reduce(redact, text),
  };
  const transport = connection.transport ?? directTransport;
  const model =
    url === undefined
      ? commandModel({ ...common, words, folder, timeoutSeconds })
      : serviceModel({ ...common, url, keyHeader, transport, key: await keyOf(spec, connection) });
  return files ? heeding(files, model) : model;
}

/** On Windows the editor writes `c:` where a terminal writes `C:`, and they share one cache. */
function withLowerDrive(path: string): string {
  return path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** A service has no usual key, so it gets none unless the suite asks and the user agrees. */
async function keyOf(
  { url = "", apiKeyEnv }: ProgramSpec,
  connection: Connection,
): Promise<string | undefined> {
  if (apiKeyEnv === undefined) return undefined;
  const { origin } = new URL(url);
  const need = { provider: "service", origin, required: true, official: false } as const;
  return keyFor({ ...need, variable: "" }, { model: url, apiKeyEnv }, connection);
}

/** An output of edited files must not be cached as that of the files before. */
function heeding(files: TargetFiles, model: Model): Model {
  return {
    ...model,
    async complete(request, context) {
      const reply = await model.complete(request, context);
      const file = await files.changed();
      if (file === undefined) return reply;
      const message = `${file} changed during the run. Run again. If the target writes that file, leave it out of the suite's files.`;
      throw new CallError("changed", "stop-run", message);
    },
  };
}
