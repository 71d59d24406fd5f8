import fc from "fast-check";
import MarkdownIt from "markdown-it";

const PIECES = [
  ..."<>[]()!*_~`|\\&#@:$-+=.'\"% \n\r\t\0\x1b\x85\u200b\u2028\u202e\uffff",
  ...["\ud800", "🙂", "a", "1", "1.", "1)", "---", "```", "    ", "\\|", "\n\n", "]]>", "<!--"],
  ...["<b>", "<img src=x>", "[a](b)", "![a](b)", "[a]: b", "&amp;", "&#64;", "%0A", "**a**"],
  ...["https://a.test/b", "www.a.test", "example.com", "a@example.com", "mailto:a", "//a.test"],
  ...["@someone", "#12", "GH-12", "a/b#3", "a5c3785", ":smile:", "$x$", "> [!NOTE]", "- [ ] "],
  ...["::", "::error::", "##[", "##[error]", "##vso[task.complete]"],
];

export const hostileText = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...PIECES), weight: 9 }, fc.string()), {
    maxLength: 8,
  })
  .map((pieces) => pieces.join(""));

export const HOSTILE_LINE =
  "::error::x ##[error]y <img src=x> [a](https://a.test) www.a.test @someone #12 | \0 ]]>\n::warning::z";

const renderer = new MarkdownIt({ html: true, linkify: true });

/** What GitHub makes live in rendered text that is not code. */
const LIVE = /@\w|#\d|GH-\d|\b[\da-f]{7,40}\b|:\w+:|\$.+\$|www\.|:\/\//i;

/** The blocks that a real renderer finds, each text as shown, and all that is more than text. */
export function rendered(markdown: string) {
  const tokens = renderer.parse(markdown, {});
  const inlines = tokens.filter(({ type }) => type === "inline").map(({ children }) => children);
  const live = inlines.flat().filter(({ type, content }) => {
    if (type === "text") return LIVE.test(content);
    return !["code_inline", "strong_open", "strong_close"].includes(type);
  });
  return {
    blocks: tokens.map(({ type }) => type),
    texts: inlines.map((children) => children.map(({ content }) => content).join("")),
    live: live.map(({ type, content }) => `${type} ${content}`),
  };
}

/** The lines of a log that a runner would obey. */
export function commandsIn(log: string): string[] {
  return log.split(/\r\n?|\n/).filter((line) => /^\s*::|##(vso)?\[/.test(line));
}
