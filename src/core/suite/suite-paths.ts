// The paths that a suite holds, for when the files at them move.
import { type Document, isMap, isScalar, isSeq, parseDocument, type Scalar, stringify } from "yaml";
import { FILE_SCHEME, judgeFilesIn } from "./judge-files";

/** A suite's text, read only as far as its paths. */
export class SuitePaths {
  readonly dataset: string | undefined;
  /** A command runs in the suite's folder, and its words may be paths from there. */
  readonly hasCommand: boolean;
  private readonly nodes: Scalar<string>[];

  constructor(private readonly text: string) {
    const document = parseDocument(text);
    const at = (key: string): unknown[] =>
      document.errors.length > 0 ? [] : itemsOf(document.get(key, true));
    const targets = at("target").filter(isMap);
    const files = targets.flatMap((target) => itemsOf(target.get("files", true)));
    this.dataset = at("dataset").find(isText)?.value;
    this.hasCommand = targets.some((target) => target.has("command"));
    this.nodes = [...at("dataset"), ...at("prompt"), ...files, ...judgeFileNodes(document)].filter(
      isText,
    );
  }

  /** The text with other paths, and all else as it was. A `dataset` is added as that key. */
  rewritten(rewrite: (path: string) => string, dataset?: string): string {
    let { text } = this;
    const places = this.nodes.flatMap(({ value, range, type }) =>
      range ? [{ value, start: range[0], end: range[1], isPlain: type === "PLAIN" }] : [],
    );
    for (const { value, start, end, isPlain } of places.sort((a, b) => b.start - a.start)) {
      const scheme = value.startsWith(FILE_SCHEME) ? FILE_SCHEME : "";
      const path = scheme + rewrite(value.slice(scheme.length));
      if (path === value) continue;
      const isSafe =
        isPlain && /^(file:\/\/)?[\w./-]+$/.test(path) && stringify(path) === `${path}\n`;
      text = text.slice(0, start) + (isSafe ? path : JSON.stringify(path)) + text.slice(end);
    }
    const document = parseDocument(text);
    const takesKeys = document.contents === null || isMap(document.contents);
    if (dataset === undefined || document.errors.length > 0 || !takesKeys) return text;
    document.set("dataset", dataset);
    return document.toString({ lineWidth: 0, flowCollectionPadding: false });
  }
}

function judgeFileNodes(document: Document): unknown[] {
  try {
    const files = document.errors.length > 0 ? [] : judgeFilesIn(document.toJS());
    return files.map(({ path }) => document.getIn(path, true));
  } catch {
    // An alias with no anchor. The suite has a diagnostic for that.
    return [];
  }
}

function itemsOf(node: unknown): unknown[] {
  return isSeq(node) ? node.items : [node];
}

function isText(node: unknown): node is Scalar<string> {
  return isScalar(node) && typeof node.value === "string";
}
