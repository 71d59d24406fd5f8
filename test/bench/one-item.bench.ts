import assert from "node:assert/strict";
import { evaluate, registerProvider } from "../../src/index";
import { pairScores } from "../harness/model-server";
import { median } from "./benchmark";

const TARGET_MS = 0.1;
const WARM_UP = 2000;
const CALLS = 10_000;
const CRITERIA = ["correctness", "helpfulness", "clarity"];

/** Every item is new, and is judged in both orders. */
export default async () => {
  const reply = pairScores({ criteria: CRITERIA }, 8, 8);
  let calls = 0;
  registerProvider({
    name: "instant",
    version: 1,
    complete() {
      calls++;
      return reply;
    },
  });

  const times: number[] = [];
  for (let n = 0; n < WARM_UP + CALLS; n++) {
    const item = { input: `What is ${n} + 1?`, output_a: `${n + 1}`, output_b: `It is ${n + 1}.` };
    const start = performance.now();
    const { winner } = await evaluate(item, { judge: "custom:instant", criteria: CRITERIA });
    times.push(performance.now() - start);
    assert.equal(winner, "tie");
  }
  assert.equal(calls, 2 * times.length);

  const time = median(times.slice(WARM_UP));
  const met = time <= TARGET_MS;
  console.log(`\nOne pairwise evaluate, three criteria, an instant provider: median of ${CALLS}`);
  console.log(
    `  ${time.toFixed(3)} ms against a target of ${TARGET_MS} ms: ${met ? "met" : "MISSED"}`,
  );
  return met;
};
