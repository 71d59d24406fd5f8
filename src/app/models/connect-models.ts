import { codeRefusal } from "../../core/checks/code";
import { UserError } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import { EXAMPLE_MODEL } from "../../core/models/example-models";
import { type Model, type ModelReply, type ModelSpec, OFFLINE } from "../../core/models/model";
import { type JudgeLayers, resolveWriter } from "../../core/suite/resolve-judges";
import { isModel } from "../../core/targets/variant";
import type { Role } from "../../engine/calls/query";
import type { Models } from "../../engine/session";
import { requirePriced } from "../plan/check-needs";
import type { RunPlan } from "../plan/plan";
import type { LoadedVariant } from "../plan/variants";
import { connect, connectEmbeddings, type Connection, connectJudges } from "./connect";
import { connectProgram, type TargetContext } from "./connect-program";

type Writer = Exclude<Role, "judge">;

/** Makes every model of a run ready to be called. It makes no call. */
export async function connectModels(
  { settings, calls, subject, code }: Pick<RunPlan, "settings" | "calls" | "subject" | "code">,
  given: Connection,
): Promise<Models> {
  if (code && !given.allowCode) throw codeRefusal(code, "No code can be run from here.");
  if (code) await given.allowCode?.(code);
  const { timeoutSeconds } = calls;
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
  const target =
    subject && (await connectTarget(subject, { connection: ofTarget, keys, timeoutSeconds }));
  if (target) requirePriced(settings.checks, target, calls);
  const judges = await connectJudges(settings, connection);
  const own = subject?.chats?.simulated ? settings.simulator : undefined;
  const ofJudge = subject?.chats?.simulated ? judges[0] : undefined;
  return {
    target,
    judges,
    simulator: own ? await connectAs("simulator", own, connection) : ofJudge,
    embeddings: settings.embeddings && (await connectEmbeddings(settings.embeddings, connection)),
    code: code && (await import("./connect-code")).connectCode(code, { keys, timeoutSeconds }),
  };
}

/** Throws a `UserError` if neither the writer nor the judge is a model that writes. */
export function connectWriter(layers: JudgeLayers, connection: Connection): Promise<Model> {
  return connectAs("writer", resolveWriter(layers), connection);
}

/** Makes a target ready to be called. It makes no call. */
async function connectTarget(subject: LoadedVariant, context: TargetContext): Promise<Model> {
  const { target } = subject;
  if (!isModel(target)) return connectProgram(target, subject, context);
  if (target.model === OFFLINE) {
    throw new UserError(`A target must be a model that writes, such as ${EXAMPLE_MODEL}.`);
  }
  return connectAs("target", target, context.connection);
}

async function connectAs(role: Writer, spec: ModelSpec, connection: Connection): Promise<Model> {
  const model = await connect(spec, connection).catch((error: unknown) => {
    if (error instanceof UserError) error.message = reworded(error.message, role);
    throw error;
  });
  const complete = model.complete.bind(model);
  return Object.assign(model, {
    complete: (...call: Parameters<Model["complete"]>) =>
      complete(...call).catch((error: unknown) => asSeenBy(role, error)),
  });
}

/** Providers speak of the judge, to which an empty reply is a failure and not a bad answer. */
function asSeenBy(role: Writer, error: unknown): ModelReply {
  if (!(error instanceof CallError)) throw error;
  if (error.code === "empty-reply" && role === "target")
    return { text: "", usage: error.details.usage };
  error.message = reworded(error.message, role);
  throw error;
}

function reworded(message: string, role: Writer): string {
  const named = message.replaceAll(/(?<![\w:/.-])judge\b(?!-)/g, role);
  if (role === "writer") return named;
  return named.replace(
    "as baseUrl in the suite, or as --base-url",
    `as the ${role}'s baseUrl${role === "target" ? ", or as --target-base-url" : ""}`,
  );
}
