import type { Shape } from "./shape";

export const openAiEvals: Shape = {
  name: "OpenAI evals",
  read: (row) => (row.free("ideal") && row.free("input") ? {} : undefined),
};
