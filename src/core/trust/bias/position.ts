import { comparesAnswers } from "../../judging/mode";
import { MODES } from "../../modes/modes";
import type { JudgingSettings } from "../../suite/settings";
import { noMoments, observe, statusOf, weightedMeans } from "./evidence";
import {
  adviceFor,
  doesNotApply,
  type Finding,
  type Gauge,
  idleGauge,
  tooFewRows,
} from "./finding";
import type { BiasEffect } from "./report";
import { formatShare } from "./wording";

/** Each answer is shown first as often as second, so its quality cancels out. */
export function positionGauge({ mode, bothOrders }: JudgingSettings): Gauge {
  if (!comparesAnswers(MODES[mode])) {
    return idleGauge("The judge sees one answer at a time.");
  }
  if (!bothOrders) {
    return idleGauge(
      "Each pair was judged in one order, so a better answer and a favoured place look alike.",
      "Set bothOrders: true in the suite.",
    );
  }
  const shares = noMoments();

  function finding(): Finding {
    if (shares.count === 0) return doesNotApply("No pair was judged in both orders.");
    const estimate = weightedMeans([[1, shares]]);
    if (!estimate) return tooFewRows("were judged in both orders");
    const effect: BiasEffect = { ...estimate, unit: "share", neutral: 0.5, control: "orders" };
    const status = statusOf(effect, true);
    const lean = effect.value < 0.5 ? -1 : 1;
    const figure = `The answer shown first won ${formatShare(effect)} of judgments; 50% is fair.`;
    const place = lean > 0 ? "first" : "second";
    return {
      status,
      effect,
      message: status === "warning" ? `The judge favours the ${place} position. ${figure}` : figure,
      advice: adviceFor(
        status,
        "Swayed verdicts count as ties, which hides real differences: try a stronger judge.",
      ),
      shows: ({ traits }) => lean * ((traits?.firstShare ?? 0.5) - 0.5) > 1e-9,
    };
  }

  return {
    add({ traits }) {
      if (traits?.firstShare !== undefined) observe(shares, traits.firstShare);
    },
    finding,
  };
}
