import { createHash } from "node:crypto";
import type { Block } from "../document";
import { blockMarkup, diffMarkup } from "./blocks";
import { chartMarkup } from "./charts";
import { html, type Markup } from "./markup";
import { DATA_ID, LIST_ID, type Page } from "./page";

/** The page's own code, as built from webview-ui/report. */
export interface Assets {
  script: string;
  style: string;
}

type Heading = Extract<Block, { kind: "heading" }>;

interface Section extends Heading {
  content: Markup[];
}

/** The whole file, in pieces. Only the script and the style that it holds may run or load. */
export function* toHtml(page: Page, { script, style }: Assets): Generator<string> {
  const policy = [
    "default-src 'none'",
    `script-src '${hashOf(script)}'`,
    `style-src '${hashOf(style)}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const [lead, ...sections] = sectionsOf(page.document);
  yield `<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n`;
  yield `<meta http-equiv="Content-Security-Policy" content="${policy}">\n`;
  yield `<meta name="viewport" content="width=device-width, initial-scale=1">\n`;
  yield html`<title>${lead?.text}</title>`.markup;
  yield `\n<style>${style}</style>\n</head>\n<body>\n`;
  yield body(page, lead, sections).markup;
  yield `\n<script type="application/json" id="${DATA_ID}">[`;
  for (const [index, row] of page.rows.entries()) {
    // With no "<", a row's text can neither end this element nor open a comment in it.
    yield `${index > 0 ? "," : ""}\n${JSON.stringify(row).replaceAll("<", "\\u003c")}`;
  }
  yield `]</script>\n<script>${script}</script>\n</body>\n</html>\n`;
}

function hashOf(text: string): string {
  return `sha256-${createHash("sha256").update(text).digest("base64")}`;
}

function sectionsOf(document: Block[]): Section[] {
  const sections: Section[] = [];
  for (const block of document) {
    if (block.kind === "heading") sections.push({ ...block, content: [] });
    else sections.at(-1)?.content.push(blockMarkup(block));
  }
  return sections;
}

function body(page: Page, lead: Section | undefined, sections: Section[]): Markup {
  // In a report of several gates, each has a title, and its sections stand one level lower.
  const isNested = sections.some(({ level }) => level === 1);
  const diffs = page.diffs.map((diff): Section => {
    return { kind: "heading", level: 2, text: diff.title, content: [diffMarkup(diff)] };
  });
  const parts = [...diffs, ...sections].map(({ level, text, someRows, content }, index) => {
    const isInner = isNested && level === 2;
    const [id, kind] = [`part-${index + 1}`, someRows ? "some-rows" : "part"];
    const heading = isInner ? html`<h3>${text}</h3>` : html`<h2>${text}</h2>`;
    return {
      link: !isInner && html`<a class="${kind}" href="#${id}">${text}</a>`,
      section: html`<section class="${kind}" id="${id}">${heading}${content}</section>`,
    };
  });
  const list = html`<section id="${LIST_ID}">
    <p class="note">
      The list of all rows needs scripts. Save this file, and open it in a browser.
    </p>
  </section>`;
  return html`<main>
    <header class="${page.tone ?? "plain"}">
      <h1>${lead?.text}</h1>
      ${lead?.content}
    </header>
    ${parts.length > 0 && html`<nav aria-label="Sections">${parts.map(({ link }) => link)}</nav>`}
    ${page.charts.length > 0 && html`<div class="charts">${page.charts.map(chartMarkup)}</div>`}
    ${page.rows.length > 0 && list}${parts.map(({ section }) => section)}
  </main>`;
}
