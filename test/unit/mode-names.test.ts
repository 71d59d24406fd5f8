import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { FIELD_NAMES } from "../../src/core/datasets/mapping";
import { MODE_KEYS, MODE_NAMES, MODES } from "../../src/core/modes/modes";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NAMES = new Set<string>(MODE_NAMES);

/** A mode's folder, its view, and the two lists. */
const OWN_FILES = new RegExp(
  `^(src/core|webview-ui)/modes/(${MODE_NAMES.join("|")}|modes|mode-views)[./]`,
);

/** Some modes share their name with a row's field or a suite's key. */
const ALSO_KEYS = new Set<string>([...FIELD_NAMES, ...Object.keys(MODE_KEYS)]);

/** What a mode's name may be compared with, as it is then the name of something else. */
const OTHER_THINGS = /(^|\.)(field|key|method)$/;

function isName(node: ts.Node): boolean {
  return ts.isStringLiteralLike(node) && NAMES.has(node.text);
}

function compares(name: ts.Node, other: ts.Node): boolean {
  return isName(name) && !OTHER_THINGS.test(other.getText());
}

/** Names alone, of which at least one can mean nothing but a mode. */
function areModes(names: (string | undefined)[]): boolean {
  return names.every((name) => NAMES.has(name)) && names.some((name) => !ALSO_KEYS.has(name));
}

function textOf(node: ts.Node | undefined): string | undefined {
  return node && (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) ? node.text : undefined;
}

function dependsOnName(node: ts.Node): boolean {
  if (ts.isBinaryExpression(node) && /^[=!]==?$/.test(node.operatorToken.getText())) {
    return compares(node.left, node.right) || compares(node.right, node.left);
  }
  if (ts.isCaseClause(node)) return compares(node.expression, node.parent.parent.expression);
  if (ts.isArrayLiteralExpression(node)) {
    const isSearched = /^\]\.includes\(.*mode/i.test(node.getSourceFile().text.slice(node.end - 1));
    return node.elements.every(isName) && (isSearched || areModes(node.elements.map(textOf)));
  }
  if (ts.isObjectLiteralExpression(node)) {
    const isLookedUp = ts.isElementAccessExpression(node.parent);
    const keys = node.properties.map(({ name }) => textOf(name));
    return isLookedUp ? keys.every((key) => NAMES.has(key)) : areModes(keys);
  }
  if (ts.isTypeReferenceNode(node)) return /^Record<[^,]*\bModeName\b/.test(node.getText());
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    const isFixed = ts.isPropertyAccessExpression(node) || isName(node.argumentExpression);
    return isFixed && /^(MODES|MODE_VIEWS)$/.test(node.expression.getText());
  }
  return false;
}

function usesOfNames(file: string, text: string): string[] {
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const found: string[] = [];
  function visit(node: ts.Node): void {
    if (!dependsOnName(node)) return ts.forEachChild(node, visit);
    const { line } = source.getLineAndCharacterOfPosition(node.getStart());
    found.push(`${file}:${line + 1}: ${node.getText()}`);
  }
  visit(source);
  return found;
}

describe("the names of modes", () => {
  it("decide nothing outside a mode's folder and view", () => {
    const found = ["src", "webview-ui"]
      .flatMap((top) =>
        readdirSync(join(ROOT, top), { recursive: true }).map((name) => join(top, name)),
      )
      .map((file) => file.replaceAll(sep, "/"))
      .filter((file) => /\.tsx?$/.test(file) && !OWN_FILES.test(file))
      .flatMap((file) => usesOfNames(file, readFileSync(join(ROOT, file), "utf8")));
    assert.deepEqual(found, [], "Ask the Mode or the ModeView instead.");
  }).timeout(30_000);

  for (const code of [
    'settings.mode === "pairwise"',
    '"rubric" !== findings?.mode',
    'const { name } = mode; name === "agent"',
    'switch (mode) { case "reference": }',
    'const compared = ["pairwise", "ranking"]',
    '["rubric", "agent"].includes(settings.mode)',
    'const fields = { rag: ["contexts"], agent: ["steps"] }',
    "const title = { ranking: 1 }[mode]",
    "const titles: Partial<Record<ModeName, string>> = { ranking: title }",
    "MODES.pairwise.prepare(settings)",
    'MODE_VIEWS["rag"]',
  ]) {
    it(`are found in: ${code}`, () => assert.equal(usesOfNames("example.ts", code).length, 1));
  }

  for (const code of [
    'field === "reference"',
    'ranking?.method !== "pointwise"',
    'const methods = ["round-robin", "pointwise"]',
    "const suite = { ranking, agent }",
    'const example = { name: "code", mode: "pointwise" }',
    "MODES[settings.mode]",
  ]) {
    it(`are not mistaken in: ${code}`, () => assert.deepEqual(usesOfNames("example.ts", code), []));
  }
});

describe("the list of modes", () => {
  it("gives each mode a priority of its own, so that inference never depends on the order", () => {
    const priorities = Object.values(MODES).map(({ rows }) => rows.priority);
    assert.equal(new Set(priorities).size, MODE_NAMES.length);
  });
});
