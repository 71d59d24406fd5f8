import type { VNode } from "preact";
import type { VariantsModel } from "../../src/protocol/variants";
import { Button } from "../components/button";
import { usePanel } from "../panel-context";
import { Mark } from "./mark";

export function Table({ titles, variants }: VariantsModel): VNode {
  const { changeState, act } = usePanel();

  async function show(runId: string): Promise<void> {
    await act({ method: "openRun", runId });
    changeState({ tab: "results" });
  }

  return (
    <table class="variants-table" aria-label="Quality, latency and cost">
      <thead>
        <tr>
          {["Variant", titles.score, titles.pass, titles.latency, titles.cost].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      {variants.map((variant) => (
        <tbody key={variant.runId} data-winner={variant.isWinner}>
          <tr>
            <th scope="row">
              <div class="variant-name">
                <Mark {...variant} />
                <Button title="Show its results" onClick={() => show(variant.runId)}>
                  {variant.name}
                </Button>
              </div>
            </th>
            <td title="The mean, with its 95% interval">
              <strong>{variant.score?.text ?? "none"}</strong>{" "}
              {variant.score?.range && <span class="muted">({variant.score.range})</span>}
            </td>
            <td>{variant.pass}</td>
            <td>{variant.latency}</td>
            <td>{variant.cost}</td>
          </tr>
          <tr>
            <td class="variant-standing muted" colSpan={5}>
              {variant.standing && <span title={titles.standing}>{variant.standing} · </span>}
              {variant.lacksRows ? <strong>only {variant.scored}</strong> : variant.scored} scored
            </td>
          </tr>
        </tbody>
      ))}
    </table>
  );
}
