import type { ComponentChildren, VNode } from "preact";
import type { Figure as Shown } from "../../src/protocol/results";

interface FigureProps {
  label: string;
  /** What the figure means, for its tooltip. */
  meaning: string;
  figure: Pick<Shown, "text" | "range"> | undefined;
  unit?: string;
  /** It is a plain share, which never has an interval. */
  plain?: boolean;
  /** Stands in the interval's place. */
  children?: ComponentChildren;
}

export function Figure({ label, meaning, figure, unit, plain, children }: FigureProps): VNode {
  return (
    <div class="figure" role="group" aria-label={label} title={meaning}>
      <span class="figure-label">{label}</span>
      <span class="figure-value">
        <strong>{figure?.text ?? "–"}</strong>
        {figure && unit && <span class="muted"> {unit}</span>}
      </span>
      {figure && !plain && (
        <span class="figure-interval" title="95% confidence interval">
          {figure.range ?? "too few rows to tell"}
        </span>
      )}
      {children && <span class="figure-interval">{children}</span>}
    </div>
  );
}
