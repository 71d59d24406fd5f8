import type { VNode } from "preact";
import type { Standing } from "../../src/protocol/comparison";
import { Icon, type Tone } from "../components/icon";
import { usePanel } from "../panel-context";
import { figuresOf, type RunFigure } from "./figures";

export const VERDICT_LOOKS: Record<Standing["verdict"], { name: string; tone: Tone }> = {
  better: { name: "arrow-up", tone: "good" },
  worse: { name: "arrow-down", tone: "bad" },
  same: { name: "dash", tone: "muted" },
  inconclusive: { name: "question", tone: "muted" },
};

/** The answer, on one line: how the run stands against its base, and its main figures. */
export function Headline({ standing }: { standing: Standing | undefined }): VNode {
  const figures = figuresOf(usePanel()).filter(({ short }) => short !== undefined);
  const isCrowded = standing !== undefined || figures.length > 2;
  return (
    <div class={isCrowded ? "headline crowded" : "headline"}>
      {standing && <Verdict {...standing} />}
      {figures.map((figure) => (
        <HeadlineFigure key={figure.label} {...figure} />
      ))}
    </div>
  );
}

function Verdict({ verdict, change, against }: Standing): VNode {
  const { changeState } = usePanel();
  return (
    <p class="verdict-line" role="status">
      <button
        type="button"
        class="verdict-link"
        title={`Show the rows that moved ${against}`}
        onClick={() => changeState({ tab: "compare", baseId: undefined })}
      >
        <Icon {...VERDICT_LOOKS[verdict]} /> <strong>{change}</strong>
      </button>
    </p>
  );
}

function HeadlineFigure({ label, meaning, figure, short }: RunFigure): VNode {
  const range = figure && (figure.range ?? "too few rows to tell");
  const title = `${label}: ${meaning}${range ? `\n95% interval: ${range}` : ""}`;
  return (
    <div class="figure" role="group" aria-label={label} title={title}>
      <strong>{figure?.text ?? "–"}</strong> <span class="ellipsis">{short}</span>{" "}
      {range && <span class="figure-interval">({range})</span>}
    </div>
  );
}
