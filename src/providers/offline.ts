import { setImmediate } from "node:timers/promises";
import { HEURISTIC_VERSION } from "../core/judging/heuristic";
import { hasImages, imageError } from "../core/models/message-parts";
import type { Provider } from "./provider";

const NO_IMAGES = "The offline judge takes no images. Use a model that does.";

const LONG_REQUEST = 10_000;

/** For trying JudgeLens without a key. Its replies take the same path as a model's. */
export const offline: Provider = {
  title: "Offline heuristic",
  create: ({ name }) => ({
    name,
    endpoint: name,
    identity: { name, version: HEURISTIC_VERSION },
    paid: false,
    async complete({ messages }, { heuristicReply }) {
      if (hasImages(messages)) throw imageError(NO_IMAGES);
      // It waits for no server, so the many long requests of one ranking would hold the thread.
      if (messages.some(({ content }) => content.length > LONG_REQUEST)) await setImmediate();
      return {
        text: JSON.stringify(heuristicReply?.() ?? null),
        usage: { inputTokens: 0, outputTokens: 0 },
      };
    },
  }),
};
