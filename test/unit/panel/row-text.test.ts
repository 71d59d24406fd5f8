import assert from "node:assert/strict";
import fc from "fast-check";
import { formatText, rawTree } from "../../../webview-ui/text/format";
import { type MarkedSpan, withMarks } from "../../../webview-ui/text/marks";
import type { TextNode } from "../../../webview-ui/text/tree";
import { HOSTILE, MARKUP } from "../../harness/hostile-text";
import { hostileText } from "../reports/hostile";

function textOf(nodes: TextNode[]): string {
  return nodes
    .map((node) => ("tag" in node ? `${node.value ?? ""}${textOf(node.children)}` : node.text))
    .join("");
}

/** The tree as tags, without the root. */
function outline(nodes: TextNode[]): string {
  const parts = nodes.map((node) => {
    if (!("tag" in node)) return node.text;
    if (node.class === "markdown") return outline(node.children);
    return `<${node.tag}${node.value ?? ""}>${outline(node.children)}</>${node.claims?.join() ?? ""}`;
  });
  return parts.join("");
}

const shown = (source: string) => outline(formatText(source).tree);

/** Marks what stands between « and ». */
function marked(source: string, mark: MarkedSpan["mark"] = { tag: "ins" }): string {
  const spans = source
    .split(/[«»]/)
    .map((text, at) => ({ text, mark: at % 2 ? { ...mark } : undefined }));
  return outline(withMarks(formatText(source.replaceAll(/[«»]/g, "")).tree, spans));
}

describe("a row's text in the panel", () => {
  it("lays out Markdown, with a list's numbers as they were written", () => {
    assert.equal(
      shown("# Steps\r\n\r\n1. Open **Orders**\r\n1. Run `ls`\r\n\r\n```sh\r\ncd a\r\n  ls\r\n```"),
      "<p>Steps</><ol><li1><p>Open <strong>Orders</></></><li1><p>Run <code>ls</></></></>" +
        "<div><span>sh</>cd a\n  ls</>",
    );
  });

  it("leaves plain text, sums, names and a table with surplus cells as they are", () => {
    for (const text of [
      "One.\n\n  Two.",
      "2*3*4 is 24",
      "Use __init__",
      "a|b\n-|-\n1|2|3",
      "{oops",
    ]) {
      assert.deepEqual(formatText(text), { tree: [{ text, at: 0 }], differs: false });
    }
  });

  it("leaves a short text as it is if its layout would be vast", () => {
    const deep = `${"*".repeat(4000)}a${"*".repeat(4000)}`;
    const table = `${"a|".repeat(100)}\n${"-|".repeat(100)}\n${"b\n".repeat(100)}`;
    for (const text of [deep, table]) assert.equal(shown(text), text);
  });

  it("shows links, images and HTML as they were written", () => {
    const text = `![a](https://a.test/a.png) [go](command:quit) <https://a.test> &amp; ${MARKUP}`;
    assert.equal(shown(`- ${text}`), `<ul><li><p>${text}</></></>`);
  });

  it("does not read code without a fence as Markdown", () => {
    const code = "# add them\ndef add(*a, **b):\n    return sum(a)";
    assert.equal(shown(code), `<div>${code}</>`);
  });

  it("indents JSON as JSON.stringify does, and keeps its digits and repeated keys", () => {
    fc.assert(
      fc.property(fc.array(fc.jsonValue({ maxDepth: 4 })), (value) => {
        assert.equal(
          textOf(formatText(JSON.stringify(value)).tree),
          JSON.stringify(value, null, 2),
        );
      }),
      { seed: 1 },
    );
    assert.equal(
      textOf(formatText('{"a":12345678901234567890,"a":1.50}').tree),
      '{\n  "a": 12345678901234567890,\n  "a": 1.50\n}',
    );
  });

  it("never loses a letter", () => {
    const letters = (text: string) => text.replaceAll(/\P{L}/gu, "");
    const texts = fc.array(hostileText, { maxLength: 6 }).map((lines) => lines.join("\n"));
    fc.assert(
      fc.property(texts, (text) => {
        assert.equal(letters(textOf(formatText(text).tree)), letters(text));
      }),
      { seed: 1, numRuns: 500, examples: [[HOSTILE], [`${"> ".repeat(200)}deep`]] },
    );
  });

  it("keeps marks on their words through the layout", () => {
    assert.equal(marked("1. «1» or 1"), "<ol><li1><p><ins>1</> or 1</></></>");
    assert.equal(marked('{"a":«30»}'), '<div>{\n  <span>"a"</>: <ins>30</>\n}</>');
    assert.equal(marked("«a» b «c»"), "<ins>a</> b <ins>c</>");
    assert.equal(
      marked("It «is **free**» now", { tag: "mark", claims: [2] }),
      "<p>It <mark>is </><strong><mark>free</>2</> now</>",
    );
  });

  it("cuts a huge text into chunks that hold all of it, in whole characters", () => {
    for (const text of ["**word** ".repeat(20_000), `a${"🙂".repeat(40_000)}`]) {
      const { tree, differs } = formatText(text);
      assert.deepEqual([textOf(tree), differs, tree], [text, false, rawTree(text)]);
      const chunks = tree.map((chunk) => textOf([chunk]));
      assert.ok(chunks.every((chunk) => chunk.length <= 10_000 && !/\p{Cs}/u.test(chunk)));
    }
  });
});
