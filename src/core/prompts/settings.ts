import { LosslessNumber } from "lossless-json";
import { type Document, isCollection, isNode, isScalar, parseDocument } from "yaml";
import { noBreakSpaceCure } from "../datasets/formats/no-break-space";
import { messageOf } from "../errors";
import { isObject, type JsonObject, keysOf, noteOrder } from "../json";
import { Mistake, type Place, type PromptText } from "./prompt-text";

export type Path = (string | number)[];

/** What follows the front matter. */
export interface Body {
  text: string;
  offset: number;
}

/** A text in YAML or JSON, and its place in the file, quotes and all. */
export interface WrittenScalar {
  value: string;
  start: number;
  end: number;
  /** It stands between brackets or braces, as everything in JSON does. */
  inFlow: boolean;
}

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^---[ \t]*(\n|$)/m;
const YAML_CURE = "Indent with spaces, and quote text that holds : or # or starts with {{.";

/** The YAML of a prompt file, with the places of its values. */
export class Settings {
  values: JsonObject;
  private readonly document: Document;

  constructor(
    readonly file: PromptText,
    private readonly start = 0,
    end = file.text.length,
    shape: "map" | "map or list" = "map",
  ) {
    const options = { prettyErrors: false, merge: true, logLevel: "error" } as const;
    this.document = parseDocument(file.text.slice(start, end), options);
    const invalid = (offset: number, reason: string): Mistake =>
      new Mistake(
        file.placeOf(start + offset),
        `This is not valid YAML: ${reason}. ${noBreakSpaceCure(file.text) ?? YAML_CURE}`,
      );
    const [error] = this.document.errors;
    if (error) throw invalid(error.pos[0], error.message);
    let values: unknown;
    try {
      values = this.document.toJS() ?? {};
      // An alias can hold itself, which nothing further on could bear.
      JSON.stringify(values);
      noteOrder(values, this.document.toJS({ mapAsMap: true }));
    } catch (error) {
      throw invalid(0, messageOf(error).split("\n")[0] ?? "");
    }
    if (shape !== "map" && Array.isArray(values)) values = Object.fromEntries(values.entries());
    if (!isObject(values)) throw invalid(0, "it must be a map, with lines such as name: value");
    this.values = values;
  }

  get(...path: Path): unknown {
    return path.reduce<unknown>(
      (value, key) =>
        isObject(value) || Array.isArray(value) ? Reflect.get(value, key) : undefined,
      this.values,
    );
  }

  text(...path: Path): string | undefined {
    const value = this.get(...path);
    return typeof value === "string" ? value : undefined;
  }

  map(...path: Path): JsonObject {
    const value = this.get(...path);
    return isObject(value) ? value : {};
  }

  /** The value, in which a number such as 1.0 stays a decimal, as it does for Python. */
  withDecimals(...path: Path): unknown {
    const value = this.get(...path);
    if (Array.isArray(value)) return value.map((_, index) => this.withDecimals(...path, index));
    if (isObject(value)) {
      const entries = keysOf(value).map((key) => [key, this.withDecimals(...path, key)] as const);
      const copy = Object.fromEntries(entries);
      noteOrder(copy, new Map(entries));
      return copy;
    }
    const node = this.document.getIn(path, true);
    const isDecimal = Number.isSafeInteger(value) && isScalar(node) && node.source?.includes(".");
    return isDecimal ? new LosslessNumber(`${Number(value)}.0`) : value;
  }

  /** Where the value starts in the file, else the nearest thing that holds it. */
  offsetOf(...path: Path): number {
    const node = this.document.getIn(path, true);
    if (isNode(node) && node.range) return this.start + node.range[0];
    return path.length === 0 ? this.start : this.offsetOf(...path.slice(0, -1));
  }

  /** Undefined unless the text is written there, and serves nowhere else through an anchor. */
  scalarAt(...path: Path): WrittenScalar | undefined {
    const node = this.document.getIn(path, true);
    const around = path.map((_, depth) => this.document.getIn(path.slice(0, depth), true));
    if (!isScalar(node) || typeof node.value !== "string" || !node.range) return undefined;
    if ([node, ...around].some((one) => isNode(one) && one.anchor)) return undefined;
    const [start, end] = node.range;
    return {
      value: node.value,
      start: this.start + start,
      end: this.start + end,
      inFlow: around.some((one) => isCollection(one) && one.flow),
    };
  }

  placeOf(...path: Path): Place {
    return this.file.placeOf(this.offsetOf(...path));
  }

  warn(path: Path, message: string): void {
    this.file.warn(this.placeOf(...path), message);
  }
}

export function splitFrontMatter(
  file: PromptText,
  opening = OPENING,
): { settings: Settings; body: Body } {
  const { text } = file;
  const start = opening.exec(text)?.[0].length;
  if (start === undefined) return { settings: new Settings(file, 0, 0), body: { text, offset: 0 } };
  const closing = CLOSING.exec(text.slice(start));
  if (!closing) {
    const message = "The front matter has no end. Close it with a line of ---.";
    throw new Mistake(file.placeOf(text.lastIndexOf("---", start - 1)), message);
  }
  const end = start + closing.index;
  const offset = end + closing[0].length;
  const settings = new Settings(file, start, end);
  refuseKeys(settings, settings.values, []);
  return { settings, body: { text: text.slice(offset), offset } };
}

/** A run records its prompt's text. Short stand-ins, as local servers take, are no secret. */
function refuseKeys(settings: Settings, value: unknown, path: Path): void {
  if (isObject(value)) {
    for (const [key, child] of Object.entries(value)) refuseKeys(settings, child, [...path, key]);
    return;
  }
  if (typeof value !== "string" || !/^api[_-]?key$/i.test(String(path.at(-1)))) return;
  if (value.replace(/^\$\{(env:\w+|file:.*)/i, "").length < 20) return;
  throw new Mistake(
    settings.placeOf(...path),
    "A key here would be stored with every run. Remove it, or write ${env:NAME} in its place.",
  );
}
