/** As in Markdown, a line that names a language closes no block. */
const FENCED = /^[ \t]*(`{3,}|~{3,}(?!~))[^`\n]*\n[^]*?^[ \t]*\1[`~]*[ \t]*$/gm;

export function fencedBlocks(text: string): RegExpExecArray[] {
  return [...text.matchAll(FENCED)];
}
