import { asText } from "../../json";
import { readTurns } from "./reading/messages";
import { isBlank } from "./reading/values";
import type { Shape } from "./shape";

/** The task is in `instruction`, and what it works on in `input`. */
export const alpaca: Shape = {
  name: "Alpaca",
  signs: ["instruction"],
  read(row) {
    const instruction = row.free("instruction");
    const input = instruction && row.free("input");
    if (!instruction || !input || row.map.input !== undefined) return undefined;
    row.take(instruction.path);
    row.take(input.path);
    const value = readTurns(input.value)
      ? [{ role: "system", content: instruction.value }, input.value].flat()
      : [instruction.value, input.value]
          .filter((part) => !isBlank(part))
          .map(asText)
          .join("\n\n");
    return { input: { path: `${instruction.path} + ${input.path}`, value, settled: true } };
  },
};
