import { HEURISTIC_VERSION } from "../core/judging/heuristic";
import type { Provider } from "./provider";

/** For trying JudgeLens without a key. Its replies take the same path as a model's. */
export const offline: Provider = {
  title: "Offline heuristic",
  create: ({ name }) => ({
    name,
    endpoint: name,
    identity: { name, version: HEURISTIC_VERSION },
    paid: false,
    complete: (_request, { heuristicReply }) =>
      Promise.resolve({
        text: JSON.stringify(heuristicReply?.() ?? null),
        usage: { inputTokens: 0, outputTokens: 0 },
      }),
  }),
};
