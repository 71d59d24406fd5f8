import type { Shape } from "./shape";

export const openAiEvals: Shape = {
  name: "OpenAI evals",
  signs: ["ideal"],
  read: (row) => (row.free("ideal") && row.free("input") ? {} : undefined),
};
