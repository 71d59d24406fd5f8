import { codeRefusal } from "../../core/checks/code";
import { UserError } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import { EXAMPLE_MODEL } from "../../core/models/example-models";
import { type Model, type ModelReply, OFFLINE } from "../../core/models/model";
import { isModel } from "../../core/targets/variant";
import type { Models } from "../../engine/session";
import { requirePriced } from "../plan/check-needs";
import type { RunPlan } from "../plan/plan";
import type { LoadedVariant } from "../plan/variants";
import { connect, connectEmbeddings, type Connection, connectJudges } from "./connect";
import { connectProgram, type TargetContext } from "./connect-program";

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
  return {
    target,
    judges: await connectJudges(settings, connection),
    embeddings: settings.embeddings && (await connectEmbeddings(settings.embeddings, connection)),
    code: code && (await import("./connect-code")).connectCode(code, { keys, timeoutSeconds }),
  };
}

/** Makes a target ready to be called. It makes no call. */
async function connectTarget(subject: LoadedVariant, context: TargetContext): Promise<Model> {
  const { target } = subject;
  if (!isModel(target)) return connectProgram(target, subject, context);
  if (target.model === OFFLINE) {
    throw new UserError(`A target must be a model that writes, such as ${EXAMPLE_MODEL}.`);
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
