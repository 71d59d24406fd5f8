import type { Model } from "../../core/models/model";

/** promptfoo's `echo`, which lets assertions test a text that is already there. */
export const echoModel: Model = {
  name: "echo",
  endpoint: "echo",
  identity: { name: "echo" },
  paid: false,
  complete: ({ messages }) =>
    Promise.resolve({
      text: messages[0]?.content ?? "",
      usage: { inputTokens: 0, outputTokens: 0, cost: 0 },
    }),
};
