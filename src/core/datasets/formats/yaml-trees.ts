import { isNumber, LosslessNumber } from "lossless-json";
import {
  type Alias,
  isAlias,
  isMap,
  isPair,
  isScalar,
  type LineCounter,
  type Pair,
  type ParsedNode,
  type Scalar,
} from "yaml";
import { asText, isObject } from "../../json";
import { MAX_DEPTH, MAX_DOCUMENT_SIZE, MAX_VALUES, megabytes, millions, TOO_DEEP } from "./limits";
import { Unreadable } from "./record";
import { addChild, type Tree } from "./tree";

type YamlPair = Pair<ParsedNode | null, ParsedNode | null>;

/** An anchored value, and what each use of it adds to the file. */
interface Anchor {
  tree: Tree;
  values: number;
  size: number;
  height: number;
}

const TOO_EXPANDED = `The aliases in this file expand to over ${megabytes(MAX_DOCUMENT_SIZE)} or ${millions(MAX_VALUES)} values. Use fewer, or split the file.`;

/** Turns YAML nodes into trees, counting what aliases expand to without expanding them. */
export class YamlTrees {
  private readonly anchors = new Map<string, Anchor>();
  private values = 0;
  private size = 0;
  private deepest = 0;

  constructor(
    private readonly text: string,
    private readonly lines: LineCounter,
  ) {}

  ofDocument(contents: ParsedNode | null): Tree {
    this.anchors.clear();
    return this.ofNode(contents, 0, 0);
  }

  stop(offset: number, message: string): never {
    const { line, col } = this.lines.linePos(Math.min(offset, this.text.length - 1));
    throw new Unreadable({ line, column: col, message });
  }

  private ofNode(node: ParsedNode | null, depth: number, offset: number): Tree {
    if (!node) return this.placed(null, offset, offset);
    if (isAlias(node)) return this.ofAlias(node, depth);
    const { values, size, deepest } = this;
    const [start, end] = node.range;
    if (node.anchor) this.anchors.delete(node.anchor);
    this.deepest = 0;
    this.count(start, 1, isScalar(node) ? node.source.length : 0, depth);

    let tree: Tree;
    if (isScalar(node)) tree = this.placed(scalarValue(node), start, end);
    else {
      // A block ends with its last value, not with the comments that follow it.
      tree = this.placed(isMap(node) ? {} : [], start, node.flow ? end : start);
      if (isMap(node)) this.addPairs(tree, node.items, depth + 1);
      else for (const item of node.items) this.addItem(tree, item, depth + 1);
    }

    if (node.anchor) {
      const height = this.deepest - depth;
      this.anchors.set(node.anchor, {
        tree,
        values: this.values - values,
        size: this.size - size,
        height,
      });
    }
    this.deepest = Math.max(deepest, this.deepest);
    return tree;
  }

  private ofAlias({ source, range: [start, end] }: Alias.Parsed, depth: number): Tree {
    const anchor = this.anchors.get(source);
    if (!anchor) {
      this.stop(
        start,
        `No finished anchor &${source} comes before this alias. If it is text, quote it.`,
      );
    }
    this.count(start, anchor.values, anchor.size, depth + anchor.height);
    const tree = this.placed(anchor.tree.value, start, end);
    const { fault } = anchor.tree;
    return { ...tree, fault: fault && { ...fault, line: tree.line, column: 1 } };
  }

  private addItem(list: Tree, item: ParsedNode | YamlPair, depth: number): void {
    if (isPair(item))
      this.stop(item.key?.range[0] ?? 0, "Ordered maps are not read. Remove the tag.");
    const child = this.ofNode(item, depth, 0);
    list.endLine = Math.max(list.endLine, child.endLine);
    addChild(list, child);
  }

  private addPairs(map: Tree, pairs: YamlPair[], depth: number): void {
    const merged: Tree[] = [];
    for (const { key, value } of pairs) {
      const offset = (key ?? value)?.range[0] ?? 0;
      const name = this.ofNode(key, depth, offset);
      if (key && !isScalar(key) && !isAlias(key)) {
        const message = "A key must be text. If this is a template such as {{name}}, quote it.";
        map.fault ??= { line: name.line, column: this.lines.linePos(offset).col, message };
      }
      const child = this.ofNode(value, depth, offset);
      map.endLine = Math.max(map.endLine, child.endLine);
      const isMerge = name.value === "<<" && isScalar(key) && key.type === "PLAIN";
      if (isMerge && [child.value].flat().every(isObject)) merged.push(child);
      else if (!map.fault) addChild(map, child, asText(name.value), this.lines.linePos(offset).col);
    }
    for (const source of merged) merge(map, source);
  }

  private count(offset: number, values: number, size: number, depth: number): void {
    this.values += values;
    this.size += size;
    this.deepest = Math.max(this.deepest, depth);
    if (depth > MAX_DEPTH) this.stop(offset, TOO_DEEP);
    if (this.values > MAX_VALUES || this.size > MAX_DOCUMENT_SIZE) this.stop(offset, TOO_EXPANDED);
  }

  private placed(value: unknown, start: number, end: number): Tree {
    let last = end - 1;
    while (last > start && /\s/.test(this.text.charAt(last))) last--;
    const lineAt = (offset: number): number =>
      this.lines.linePos(Math.min(offset, this.text.length - 1)).line;
    return { value, line: lineAt(start), endLine: lineAt(Math.max(start, last)) };
  }
}

/** A mapping's own keys win over merged ones, and earlier merges over later. */
function merge(map: Tree, source: Tree): void {
  map.fault ??= source.fault;
  for (const fields of [source.value].flat().filter(isObject)) {
    for (const [key, value] of Object.entries(fields)) {
      if (map.children?.has(key)) continue;
      addChild(map, { value, line: source.line, endLine: source.endLine }, key);
    }
  }
}

/** Only what JSON spells the same way has a type, so 00420, 0x1F and True stay as written. */
function scalarValue({ source, type, tag }: Scalar.Parsed): unknown {
  if (type !== "PLAIN" || tag === "tag:yaml.org,2002:str") return source;
  if (/^(~|null|Null|NULL|)$/.test(source)) return null;
  if (source === "true" || source === "false") return source === "true";
  return isNumber(source) ? new LosslessNumber(source) : source;
}
