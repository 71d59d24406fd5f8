import { readTurns } from "./reading/messages";
import { transcriptClaims } from "./reading/transcript";
import type { Shape } from "./shape";

export const ragas: Shape = {
  name: "Ragas",
  signs: ["user_input", "contexts"],
  read(row) {
    const input = row.find("user_input");
    if (input) {
      const turns = readTurns(input.value);
      if (turns && !row.find("response", "output")) {
        row.take(input.path);
        return transcriptClaims(turns, input.path);
      }
      return row.find("retrieved_contexts", "reference_contexts") && {};
    }
    if (!row.find("contexts") || !row.find("question")) return undefined;
    // Some versions wrote the reference twice, once in a list.
    const truth = row.free("ground_truth");
    if (truth && row.free("ground_truths")) return { reference: row.settle(truth) };
    return row.find("ground_truth", "ground_truths") && {};
  },
};
