import type { VNode } from "preact";
import {
  BIAS_STATUS_TITLES,
  BIAS_TITLES,
  biasFilter,
  type BiasMeasure,
  type BiasStatus,
  plural,
} from "../../src/protocol/results";
import { describeLengthControlled } from "../../src/protocol/trust";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { Icon, type Tone } from "../components/icon";
import { usePanel } from "../panel-context";
import { Topic } from "./topic";
import { useShowRows } from "./use-show-rows";

const LOOKS: Record<BiasStatus, { name: string; tone: Tone }> = {
  warning: { name: "warning", tone: "warning" },
  "no-sign": { name: "check", tone: "good" },
  "cannot-tell": { name: "question", tone: "muted" },
  "not-applicable": { name: "dash", tone: "muted" },
};

function Measure({ code, status, message, advice, shownRows }: BiasMeasure): VNode {
  const { lengthControlledWinRate } = usePanel().run.overview.summary.bias;
  const showRows = useShowRows();
  const title = (
    <>
      <span class="check-name">{BIAS_TITLES[code]}</span>
      <Icon {...LOOKS[status]} />
      <span class={status === "warning" ? undefined : "muted"}>{BIAS_STATUS_TITLES[status]}</span>
    </>
  );
  return (
    <Disclosure title={title} startOpen={status === "warning"}>
      <p>
        {message} {advice}{" "}
        {shownRows > 0 && (
          <Button onClick={() => showRows({ filter: biasFilter(code) })}>
            Show {plural(shownRows, "row")}
          </Button>
        )}
      </p>
      {code === "verbosity" && lengthControlledWinRate && (
        <p>{describeLengthControlled(lengthControlledWinRate)}</p>
      )}
    </Disclosure>
  );
}

export function Bias(): VNode {
  const { measures } = usePanel().run.overview.summary.bias;
  return (
    <Topic title="Is it biased?">
      <div>
        {measures.map((measure) => (
          <Measure key={measure.code} {...measure} />
        ))}
      </div>
    </Topic>
  );
}
