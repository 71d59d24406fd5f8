import type { VNode } from "preact";
import type { VariantsModel, VariantsPlot } from "../../src/protocol/variants";
import { cssPercent } from "../components/meter";
import { Mark } from "./mark";

/** Points nearer than these shares of the plot would hide each other's numbers. */
const NEAR = { x: 0.07, y: 0.22 };

export function Plot({ plot, model }: { plot: VariantsPlot; model: VariantsModel }): VNode {
  const { xTitle, xEnds, yEnds, points } = plot;
  const label = `${model.titles.score} by ${xTitle.toLowerCase()}`;
  return (
    <figure class="variants-plot" role="img" aria-label={`${label}. The table has the figures.`}>
      <div class="plot-y">
        <span>{yEnds[1]}</span>
        <span>{yEnds[0]}</span>
      </div>
      <div class="plot-frame">
        <div class="plot-area">
          {points.map(({ number, x, y, low, high }, at) => {
            const variant = model.variants[number - 1];
            const hidden = points
              .slice(0, at)
              .filter((one) => Math.abs(one.x - x) < NEAR.x && Math.abs(one.y - y) < NEAR.y);
            const left = cssPercent(x);
            return (
              <div key={number} title={variant?.name}>
                <span
                  class="plot-interval"
                  style={{ left, bottom: cssPercent(low), height: cssPercent(high - low) }}
                />
                <span
                  class="plot-point"
                  data-side={x > 0.5 ? "left" : "right"}
                  style={{ left, bottom: cssPercent(y), "--nth": hidden.length }}
                >
                  <Mark number={number} isWinner={variant?.isWinner ?? false} />
                </span>
              </div>
            );
          })}
        </div>
      </div>
      <div class="plot-x">
        <span>{xEnds[0]}</span>
        <span>{label}</span>
        <span>{xEnds[1]}</span>
      </div>
    </figure>
  );
}
