import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { parse as parseJsonc, type ParseError } from "jsonc-parser";
import MarkdownIt from "markdown-it";
import { parse as parseYaml } from "yaml";
import { checkSuite } from "../../../src/core/suite/check-suite";
import { PROJECT_ROOT } from "../../harness/project";
import { allCommands, commandTree, mistakesIn } from "./command-tree";

const markdown = new MarkdownIt({ html: true });

function readPage(name: string) {
  const text = readFileSync(join(PROJECT_ROOT, name), "utf8");
  const blocks = markdown.parse(text, {});
  const inline = blocks.flatMap(({ children }) => children ?? []);
  const links = inline
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .filter((link) => link !== null && !/^[a-z]+:/.test(link))
    .map((link) => {
      const [path, anchor] = decodeURI(link).split("#");
      return { link, anchor, path: path ? posix.join(posix.dirname(name), path) : name };
    });
  const anchors = blocks
    .filter((_, at) => blocks[at - 1]?.type === "heading_open")
    .map(({ children }) => anchorOf(children.map(({ content }) => content).join("")));
  const fences = blocks
    .filter(({ type }) => type === "fence")
    .map(({ info, content, map }) => ({ info, content, place: `${name}:${map[0] + 1}` }));
  const spans = inline.filter(({ type }) => type === "code_inline").map(({ content }) => content);
  return { name, text, links, anchors, fences, spans };
}

/** As GitHub makes it. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

/** Letter case counts, as it does on GitHub, whatever the file system. */
function exists(path: string): boolean {
  let folder = PROJECT_ROOT;
  for (const step of path.split("/").filter(Boolean)) {
    if (!readdirSync(folder).includes(step)) return false;
    folder = join(folder, step);
  }
  return true;
}

const manual = readdirSync(join(PROJECT_ROOT, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => readPage(`docs/${name.replaceAll(sep, "/")}`));
const pages = [readPage("README.md"), readPage("CHANGELOG.md"), ...manual];
const pageAt = (path: string) => pages.find(({ name }) => name === path);
const fences = pages.flatMap((page) => page.fences);
const manualText = manual.map(({ text }) => text).join("\n");

describe("the manual", () => {
  it("describes the architecture by paths that exist", () => {
    const paths = pageAt("docs/architecture.md").spans.filter((span) => span.includes("/"));
    assert.ok(paths.length > 0);
    assert.deepEqual(
      paths.filter((path) => !exists(path) && !exists(`src/${path}`)),
      [],
    );
  });

  it("has no link to a missing file or heading", () => {
    const broken = pages.flatMap(({ name, links }) =>
      links
        .filter(
          ({ path, anchor }) =>
            !exists(path) || (anchor && !pageAt(path)?.anchors.includes(anchor)),
        )
        .map(({ link }) => `${name}: ${link}`),
    );
    assert.deepEqual(broken, []);
  });

  it("can be reached from the README, page by page", () => {
    const reached = new Set(["README.md"]);
    for (const name of reached) pageAt(name)?.links.forEach(({ path }) => reached.add(path));
    assert.deepEqual(
      manual.map(({ name }) => name).filter((name) => !reached.has(name)),
      [],
    );
  });

  // YAML that is something else says so after its language, as in "yaml dataset".
  it("shows suites that pass the schema", () => {
    const examples = fences.filter(({ info }) => /^ya?ml\b/.test(info));
    assert.ok(examples.length > 10);
    const mistakes = examples.flatMap(({ info, content, place }) => {
      const value = parseYaml(content);
      if (info.includes(" ")) return [];
      return checkSuite(value).mistakes.map(({ path, message }) => `${place}: ${path} ${message}`);
    });
    assert.deepEqual(mistakes, []);
  });

  it("shows JSON that parses", () => {
    const examples = fences.filter(({ info }) => /^json[lc]?$/.test(info));
    assert.ok(examples.length > 0);
    for (const { info, content, place } of examples) {
      for (const text of info === "jsonl" ? content.trim().split("\n") : [content]) {
        const errors: ParseError[] = [];
        const lenient = info === "jsonc";
        parseJsonc(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient });
        assert.deepEqual(errors, [], place);
      }
    }
  });

  it("shows only commands and flags that exist, and all that do", async function () {
    this.timeout(120_000);
    const program = await commandTree();
    const scripts = fences.map(({ content }) => content.replace(/\\\n\s*/g, " "));
    const lines = [...scripts, ...pages.flatMap(({ spans }) => spans)].flatMap(
      (text) => text.match(/(?<=^\s*|\$ |\| |run: |^\w+=\S+ )judgelens [a-z-].*/gm) ?? [],
    );
    assert.ok(lines.length > 50);
    assert.deepEqual(
      lines.flatMap((line) => mistakesIn(line, program)),
      [],
    );

    const flags = new Set(allCommands(program).flatMap((command) => [...command.flags.keys()]));
    const names = [...program.children.keys(), ...[...flags].filter((flag) => flag.length > 2)];
    const named = (name: string) => new RegExp(`(\`|\\[|judgelens | (?=-))${name}(?![\\w-])`);
    assert.deepEqual(
      names.filter((name) => !named(name).test(manualText)),
      [],
    );
  });

  it("names every setting and command of the extension", () => {
    const { contributes } = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));
    const settings = [contributes.configuration]
      .flat()
      .flatMap(({ properties }) => Object.keys(properties));
    const titles = contributes.commands.map(({ title }) => title.replace(/(…|\.{3})$/, ""));
    // A title counts where it is set apart: in bold, or as a table's cell.
    const shown = (title: string) =>
      new RegExp(`(\\*\\*|\\| )(JudgeLens: )?${title}…?(\\*\\*| +\\|)`).test(manualText);
    assert.deepEqual(
      [
        ...settings.filter((name) => !manualText.includes(`\`${name}\``)),
        ...titles.filter((title) => !shown(title)),
      ],
      [],
    );
  });
});
