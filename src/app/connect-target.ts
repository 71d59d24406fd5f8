import { UserError } from "../core/errors";
import { CallError } from "../core/models/call-error";
import { type Model, type ModelReply, OFFLINE } from "../core/models/model";
import { isModel } from "../core/targets/subject";
import { connect, type Connection } from "./connect";
import type { LoadedSubject } from "./subjects";

/** Makes a target ready to be called. It makes no call. */
export async function connectTarget(
  { target }: LoadedSubject,
  connection: Connection,
): Promise<Model> {
  if (!isModel(target) || target.model === OFFLINE) {
    throw new UserError("A target must be a model that writes, such as openai:gpt-5-mini.");
  }
  const model = await connect(target, connection);
  const complete = model.complete.bind(model);
  return Object.assign(model, {
    complete: (...call: Parameters<Model["complete"]>) => complete(...call).catch(asTargetSeesIt),
  });
}

/** Providers speak of the judge, to which an empty reply is a failure and not a bad answer. */
function asTargetSeesIt(error: unknown): ModelReply {
  if (!(error instanceof CallError)) throw error;
  if (error.code === "empty-reply") return { text: "", usage: error.details.usage };
  error.message = error.message.replaceAll(/\bjudge\b/g, "target");
  throw error;
}
