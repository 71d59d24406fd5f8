import { spend } from "../limits";
import { percentFormat } from "./format";
import { itemsOf, STRING_METHODS } from "./methods";
import { escape, json, str } from "./print";
import {
  characters,
  escapeHtml,
  join,
  lengthOf,
  pad,
  repeat,
  replace,
  rewrite,
  SPACE,
  split,
  splitLines,
  strip,
  substring,
} from "./strings";
import {
  asInteger,
  asString,
  type Builtin,
  Dict,
  isNumeric,
  isTrue,
  listOf,
  Markup,
  plain,
  Refusal,
  Sequence,
  sizeOf,
  takes,
  typeOf,
  unsuited,
  type Value,
} from "./values";

/** What was safe stays safe. */
const like = (value: Value, text: Value): Value =>
  value instanceof Markup ? new Markup(str(text)) : text;

const method =
  (name: string): Builtin =>
  (value, args) =>
    like(value, STRING_METHODS.get(name)?.(str(value), args) ?? null);

const spaces = (width: Value): string =>
  typeof width === "string" ? width : repeat(" ", asInteger(width));

const escaped = takes("", escape);
const WORD = new RegExp(`[^-({[<${SPACE.slice(1)}+`, "g");

export const TEXT_FILTERS: Record<string, Builtin> = {
  string: takes("", (value) => like(value, str(value))),
  upper: method("upper"),
  lower: method("lower"),
  capitalize: method("capitalize"),
  trim: method("strip"),
  title: takes("", (value) =>
    rewrite(str(value), WORD, (word) => {
      const [first = ""] = word;
      return first.toUpperCase() + word.slice(first.length).toLowerCase();
    }),
  ),
  center: takes("width", (value, width = 80n) =>
    like(value, pad(str(value), asInteger(width), "center")),
  ),
  replace: takes("old new count", (value, old, by, count = null) =>
    replace(str(value), str(old), str(by), count === null ? -1 : asInteger(count)),
  ),
  format(value, { list, named }) {
    if (list.length > 0 && named.size > 0)
      throw new Refusal("format has arguments both with and without names", "Use one kind.");
    if (value instanceof Markup)
      throw new Refusal("format is not available after tojson, escape or safe", "Put it first.");
    return percentFormat(
      str(value),
      named.size > 0 ? new Dict(named) : new Sequence("tuple", list),
    );
  },
  indent: takes("width first blank", (value, width = 4n, first = false, blank = false) => {
    const margin = spaces(width);
    const lines = splitLines(`${asString(value)}\n`).map((line, index) =>
      (index === 0 ? isTrue(first) : line !== "" || isTrue(blank)) ? margin + line : line,
    );
    return like(value, join(lines, "\n"));
  }),
  truncate: takes(
    "length killwords end leeway",
    (value, most = 255n, cutsWords = false, end = "...", leeway = null) => {
      const room = asInteger(most) - lengthOf(asString(end));
      const spare = asInteger(leeway ?? 5n);
      if (room < 0 || spare < 0) throw new Refusal("truncate has a length shorter than its ending");
      if ((sizeOf(value) ?? Infinity) <= asInteger(most) + spare) return value;
      const start = substring(asString(value), 0, room);
      const space = isTrue(cutsWords) ? -1 : start.lastIndexOf(" ");
      const ending = value instanceof Markup ? escape(end).text : asString(end);
      return like(value, (space < 0 ? start : start.slice(0, space)) + ending);
    },
  ),
  wordcount: takes("", (value) => BigInt(split(str(value), /[\p{L}\p{N}_]+/u).length - 1)),
  wordwrap: takes(
    "width break_long_words wrapstring break_on_hyphens",
    (value, width = 79n, cutsWords = true, between = null, atHyphens = true) => {
      const separator = asString(between ?? "\n");
      const paragraphs = splitLines(asString(value)).map((line) =>
        join(wrap(line, asInteger(width), isTrue(cutsWords), isTrue(atHyphens)), separator),
      );
      return join(paragraphs, separator);
    },
  ),
  escape: escaped,
  e: escaped,
  forceescape: takes("", (value) => new Markup(escapeHtml(str(value)))),
  safe: takes("", (value) => new Markup(str(value))),
  striptags: takes("", (value) => stripTags(str(value))),
  tojson: takes(
    "indent",
    (value, indent = null) => new Markup(json(value, indent === null ? undefined : spaces(indent))),
  ),
  urlencode: takes("", (value) => {
    if (typeof plain(value) === "string" || value === null || isNumeric(value))
      return urlQuote(value).replaceAll("%2F", "/");
    const pairs = (value instanceof Dict ? itemsOf(value) : listOf(value)).map((pair) => {
      if (sizeOf(pair) !== 2) throw unsuited(`urlencode needs pairs, not ${typeOf(pair)}`, pair);
      return listOf(pair).map(urlQuote).join("=").replaceAll("%20", "+");
    });
    return join(pairs, "&");
  }),
};

function urlQuote(value: Value): string {
  return rewrite(str(value), /[^\w.~-]/gu, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

const NAMED: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\xa0" };

function stripTags(html: string): string {
  let [text, offset] = ["", 0];
  for (;;) {
    spend(2);
    const start = html.indexOf("<", offset);
    const closing = html.startsWith("<!--", start) ? "-->" : ">";
    const end = start < 0 ? -1 : html.indexOf(closing, start);
    if (end < 0) break;
    text += html.slice(offset, start);
    offset = end + closing.length;
  }
  const words = split(strip(text + html.slice(offset)), new RegExp(`${SPACE}+`));
  return rewrite(words.join(" "), /&(?:#\w+|[a-zA-Z]\w+);?/g, (entity) => {
    const code = Number(/^&#(\d+);$/.exec(entity)?.[1]);
    if (code >= 32 && code < 127) return String.fromCharCode(code);
    if (/^&(amp|lt|gt|quot|nbsp);$/.test(entity)) return NAMED[entity.slice(1, -1)] ?? "";
    throw new Refusal(`striptags does not know ${entity}`, "Take it out with | replace first.");
  });
}

const GAP = String.raw`[\t-\r ]`;
const LETTER = String.raw`[\p{L}\p{Nl}\p{No}_]`;
const ALPHANUMERIC = String.raw`[\p{L}\p{N}_]`;
const AFTER_WORD = String.raw`(?<=[\p{L}\p{N}_!"'&.,?])`;
const DASH = `-{2,}(?=${ALPHANUMERIC})`;
const HYPHEN = `(?<=${LETTER}{2}-|${LETTER}-${LETTER}-)(?=${LETTER}-?${LETTER})`;
/** Python's `textwrap` may break at a gap, on either side of a dash, and after a word's hyphen. */
const PIECE = new RegExp(
  `${GAP}+|${AFTER_WORD}${DASH}|[^\\t-\\r ]+?(?:-${HYPHEN}|(?=${GAP}|$)|${AFTER_WORD}(?=${DASH}))`,
  "gu",
);

function wrap(text: string, width: number, cutsWords: boolean, atHyphens: boolean): string[] {
  if (width < 1) throw new Refusal("wordwrap needs a width of 1 or more");
  spend(text.length);
  const pieces = (text.match(atHyphens ? PIECE : /[\t-\r ]+|[^\t-\r ]+/g) ?? []).reverse();
  const isBlank = (piece?: string): boolean => piece !== undefined && strip(piece) === "";
  const lines: string[] = [];
  while (pieces.length > 0) {
    if (lines.length > 0 && isBlank(pieces.at(-1))) pieces.pop();
    const line: string[] = [];
    let room = width;
    while (pieces.length > 0 && lengthOf(pieces.at(-1) ?? "") <= room) {
      line.push(pieces.pop() ?? "");
      room -= lengthOf(line.at(-1) ?? "");
    }
    const long = pieces.at(-1) ?? "";
    if (lengthOf(long) > width && cutsWords) {
      const fitting = characters(substring(long, 0, room));
      const hyphen = atHyphens ? fitting.lastIndexOf("-") : -1;
      const breaksThere = fitting.slice(0, Math.max(hyphen, 0)).some((each) => each !== "-");
      const head = fitting.slice(0, breaksThere ? hyphen + 1 : room).join("");
      line.push(head);
      pieces[pieces.length - 1] = long.slice(head.length);
    } else if (lengthOf(long) > width && line.length === 0) line.push(pieces.pop() ?? "");
    if (isBlank(line.at(-1))) line.pop();
    if (line.length > 0) lines.push(line.join(""));
  }
  return lines;
}
