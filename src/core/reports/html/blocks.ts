import { structuredPatch } from "diff";
import { formatCount } from "../../runs/wording";
import type { Block } from "../document";
import { barMarkup } from "./charts";
import { html, type Markup } from "./markup";
import type { Diff } from "./page";

/** The work grows with the length times the number of edits. */
const DIFF_OPTIONS = { context: 2, stripTrailingCr: true, maxEditLength: 500 };

export type Content = Exclude<Block, { kind: "heading" }>;

export function blockMarkup(block: Content): Markup {
  switch (block.kind) {
    case "paragraph":
      return html`<p class="${block.strong ? "answer" : "note"}">${block.text}</p>`;
    case "list":
      return html`<ul>
        ${block.items.map((item) => html`<li>${item}</li>`)}
      </ul>`;
    case "table":
      return tableMarkup(block);
    case "commands":
      return html`<pre>${block.lines.join("\n")}</pre>`;
  }
}

/** Each cell names its column, for a narrow page, where a row's cells stand one below another. */
function tableMarkup({ columns, rows, more, bars }: Extract<Block, { kind: "table" }>): Markup {
  const lines = rows.map((cells, row) => {
    const shown = cells.map((text, column) => {
      const bar = column === bars?.column && bars.values[row];
      const content = html`<span>${bar && barMarkup(bar)}${text}</span>`;
      return html`<td data-column="${columns[column]}">${content}</td>`;
    });
    return html`<tr>
      ${shown}
    </tr>`;
  });
  return html`<table class="${columns.length > 2 ? "wide" : "narrow"}">
      <thead>
        <tr>
          ${columns.map((name) => html`<th scope="col">${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${lines}
      </tbody>
    </table>
    ${more > 0 && html`<p class="note">And ${formatCount(more)} more.</p>`}`;
}

export function diffMarkup({ before, after }: Diff): Markup {
  const patch = structuredPatch("", "", before, after, "", "", DIFF_OPTIONS);
  if (patch?.hunks.length === 0) return html`<p class="note">Only the line endings differ.</p>`;
  const marked = (text: string, mark: string): string[] =>
    text.split("\n").map((line) => mark + line);
  const hunks = patch?.hunks ?? [
    { newStart: 1, lines: [...marked(before, "-"), ...marked(after, "+")] },
  ];
  const parts = hunks.map(({ newStart, lines }) => [
    html`<span class="note">line ${newStart}</span>`,
    lines.filter((line) => !line.startsWith("\\")).map(lineMarkup),
  ]);
  return html`<pre class="diff">${parts}</pre>`;
}

function lineMarkup(line: string): Markup {
  if (line.startsWith("+")) return html`<ins>${line}</ins>`;
  return line.startsWith("-") ? html`<del>${line}</del>` : html`<span>${line}</span>`;
}
