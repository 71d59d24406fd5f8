import { mean } from "../../../src/core/stats/describe";
import { meanInterval } from "../../../src/core/stats/interval";
import { type LabelledValue, poweredMean } from "../../../src/core/stats/prediction-powered";
import { type Random, seededRandom } from "../../../src/core/stats/random";

const DRAWS = 1000;

/** How often the corrected interval holds `truth`, and how much narrower it is than the labels'. */
export function measure(truth: number, labels: number, draw: (random: Random) => LabelledValue[]) {
  const results = Array.from({ length: DRAWS }, (_, seed) => {
    const rows = draw(seededRandom(seed));
    const sample = rows.slice(0, labels);
    const [low, high] = poweredMean(
      sample,
      rows.slice(labels).map(({ judged }) => judged),
    ).interval;
    const [from, to] = meanInterval(sample.map(({ label }) => label));
    return { covered: Number(low <= truth && truth <= high), width: high - low, alone: to - from };
  });
  const meanOf = (key: string) => mean(results.map((result) => result[key]));
  return { coverage: meanOf("covered"), narrower: 1 - meanOf("width") / meanOf("alone") };
}

/** Every draw is a new dataset, so the truth is the rate behind the rows. */
export function simulate({ rate, sensitivity, specificity, labels, rows }) {
  return measure(rate, labels, (random) =>
    Array.from({ length: rows }, () => {
      const good = random() < rate;
      const passed = random() < (good ? sensitivity : 1 - specificity);
      return { label: Number(good), judged: Number(passed) };
    }),
  );
}
