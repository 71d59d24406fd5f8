import { HEURISTIC_VERSION } from "../core/judging/heuristic";
import { hasImages, imageError } from "../core/models/message-parts";
import type { Provider } from "./provider";

const NO_IMAGES = "The offline judge takes no images. Use a model that does.";

/** For trying JudgeLens without a key. Its replies take the same path as a model's. */
export const offline: Provider = {
  title: "Offline heuristic",
  create: ({ name }) => ({
    name,
    endpoint: name,
    identity: { name, version: HEURISTIC_VERSION },
    paid: false,
    complete: ({ messages }, { heuristicReply }) =>
      hasImages(messages)
        ? Promise.reject(imageError(NO_IMAGES))
        : Promise.resolve({
            text: JSON.stringify(heuristicReply?.() ?? null),
            usage: { inputTokens: 0, outputTokens: 0 },
          }),
  }),
};
