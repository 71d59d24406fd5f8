// Charts are SVG with no style attribute, which the page's policy would refuse.

import { formatCount } from "../../runs/wording";
import type { Bar } from "../document";
import { html, type Markup } from "./markup";
import type { Chart, Tone } from "./page";

const COLUMN_HEIGHT = 84;
const BASELINE = 104;

export function chartMarkup(chart: Chart): Markup {
  return html`<figure class="${chart.kind}">
    <figcaption>${chart.title}</figcaption>
    ${drawing(chart)}
  </figure>`;
}

function drawing(chart: Chart): Markup {
  if (chart.kind === "plot") return scatter(chart);
  return chart.kind === "histogram" ? histogram(chart) : bars(chart);
}

/** It stands beside its figure, so it has no text of its own. */
export function barMarkup({ value, interval, from = 0, mark }: Bar, tone: Tone = "plain"): Markup {
  const [start, end] = [Math.min(from, value), Math.max(from, value)];
  return html`<svg class="bar" width="100%" height="12" aria-hidden="true">
    <rect class="track" width="100%" y="2" height="8" />
    <rect class="fill ${tone}" x="${at(start)}" width="${at(end - start)}" y="2" height="8" />
    ${mark !== undefined && html`<line class="mark" x1="${at(mark)}" x2="${at(mark)}" y1="0" y2="12" />`}
    ${interval ? html`<line class="interval" x1="${at(interval[0])}" x2="${at(interval[1])}" y1="6" y2="6" />` : ""}
  </svg>`;
}

function bars({ bars }: Extract<Chart, { kind: "bars" }>): Markup {
  const items = bars.map(
    (bar) =>
      html`<li><span>${bar.name}</span>${barMarkup(bar, bar.tone)}<span>${bar.text}</span></li>`,
  );
  return html`<ul>
    ${items}
  </ul>`;
}

function histogram({ bands, ticks }: Extract<Chart, { kind: "histogram" }>): Markup {
  const tallest = Math.max(1, ...bands.map(({ count }) => count));
  const width = 1 / bands.length;
  const filled = bands.map((band, index) => ({ ...band, index })).filter(({ count }) => count > 0);
  const columns = filled.map(({ label, count, index }) => {
    const height = Math.max(2, Math.round((count / tallest) * COLUMN_HEIGHT));
    const [x, y] = [index * width, BASELINE - height];
    return html`<g>
      <title>${label}</title>
      <rect
        class="fill"
        x="${at(x + 0.004)}"
        width="${at(width - 0.008)}"
        y="${y}"
        height="${height}"
      />
      <text x="${at(x + width / 2)}" y="${y - 5}" text-anchor="middle">${formatCount(count)}</text>
    </g>`;
  });
  const labels = ticks.map(
    ({ at: x, text, marked }) =>
      html`${marked && html`<line class="mark" x1="${at(x)}" x2="${at(x)}" y1="0" y2="${BASELINE + 4}" />`}
        <text x="${at(x)}" y="${BASELINE + 17}" text-anchor="${anchorAt(x)}">${text}</text>`,
  );
  const description = filled.map(({ label }) => label).join("; ");
  return html`<svg width="100%" height="${BASELINE + 22}" role="img" aria-label="${description}">
    ${columns}${labels}
    <line class="axis" x1="0" x2="100%" y1="${BASELINE}" y2="${BASELINE}" />
  </svg>`;
}

function scatter({ plot, legend }: Extract<Chart, { kind: "plot" }>): Markup {
  const { points, xTitle, xEnds, yEnds } = plot;
  const across = (share: number): string => at(0.12 + share * 0.83);
  const up = (share: number): number => Math.round(BASELINE - share * (BASELINE - 10));
  const marks = points.map(({ number, x, y, low, high }) => [
    html`<line
      class="interval"
      x1="${across(x)}"
      x2="${across(x)}"
      y1="${up(low)}"
      y2="${up(high)}"
    />`,
    html`<circle class="point" cx="${across(x)}" cy="${up(y)}" r="9" />`,
    html`<text class="number" x="${across(x)}" y="${up(y) + 4}" text-anchor="middle"
      >${number}</text
    >`,
  ]);
  const [left, below] = [across(0), BASELINE + 17];
  const label = `Quality by ${xTitle.toLowerCase()}. The table has the figures.`;
  return html`<svg width="100%" height="${BASELINE + 22}" role="img" aria-label="${label}">
      <line class="axis" x1="${left}" x2="100%" y1="${BASELINE}" y2="${BASELINE}" />
      <line class="axis" x1="${left}" x2="${left}" y1="${up(1)}" y2="${BASELINE}" />
      <text x="${left}" dx="-6" y="${up(0)}" text-anchor="end">${yEnds[0]}</text>
      <text x="${left}" dx="-6" y="${up(1) + 4}" text-anchor="end">${yEnds[1]}</text>
      <text x="${left}" y="${below}">${xEnds[0]}</text>
      <text x="${across(0.5)}" y="${below}" text-anchor="middle">${xTitle}</text>
      <text x="${across(1)}" y="${below}" text-anchor="middle">${xEnds[1]}</text>
      ${marks}
    </svg>
    <p class="note">${legend.join(" · ")}</p>`;
}

function anchorAt(share: number): string {
  if (share < 0.1) return "start";
  return share > 0.9 ? "end" : "middle";
}

function at(share: number): string {
  return `${(Math.min(Math.max(share, 0), 1) * 100).toFixed(1)}%`;
}
