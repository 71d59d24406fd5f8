import { UserError } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import { type Model, type ModelReply, OFFLINE } from "../../core/models/model";
import { isModel } from "../../core/targets/variant";
import type { LoadedVariant } from "../plan/variants";
import { connect } from "./connect";
import { connectProgram, type TargetContext } from "./connect-program";

/** Makes a target ready to be called. It makes no call. */
export async function connectTarget(
  subject: LoadedVariant,
  context: TargetContext,
): Promise<Model> {
  const { target } = subject;
  if (!isModel(target)) return connectProgram(target, subject, context);
  if (target.model === OFFLINE) {
    throw new UserError("A target must be a model that writes, such as openai:gpt-5-mini.");
  }
  const model = await connect(target, context.connection).catch((error: unknown) => {
    if (error instanceof UserError) error.message = ofTarget(error.message);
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
  error.message = ofTarget(error.message);
  throw error;
}

function ofTarget(message: string): string {
  return message
    .replaceAll(/(?<![\w:/.-])judge\b(?!-)/g, "target")
    .replace(
      "as baseUrl in the suite, or as --base-url",
      "as the target's baseUrl, or as --target-base-url",
    );
}
