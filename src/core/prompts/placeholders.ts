import { distance } from "fastest-levenshtein";
import { meaningOf } from "../datasets/shapes/reading/names";
import { follow, rootOf } from "../datasets/shapes/reading/values";
import type { JsonObject } from "../json";
import { plainName } from "../text";
import { isWithin, type Setting, settingOf } from "./code-spans";
import { isJinjaName } from "./prompt-format";
import { Mistake, type PromptText } from "./prompt-text";
import { faultless } from "./rendering";
import {
  fill,
  type Filling,
  PATH,
  type Slot,
  slotsOf,
  TAG,
  variablesAt,
  type WrittenMessage,
} from "./substitution";

/** `marked` is `{{$name}}` or `${input:name}`, which ordinary text does not hold by chance. */
type Kind = "marked" | "dollar" | "python" | "escape" | "brace";

interface Token extends Slot {
  kind: Kind;
  setting: Setting;
}

const PYTHON_FORMAT = String.raw`(?:![rsa])?(?::(?:[<>^+,_.%\d]+[dfegsx]?|[dfs])(?<!:\d+))?`;
/** From left to right, as Python reads a format string: `{{{name}}}` is a name in two escapes. */
const TOKEN = new RegExp(
  [
    String.raw`\{\{[ \t]*\$(${PATH})[ \t]*\}\}`,
    String.raw`\$\{input:([^\s:{}]+)(?::[^{}\n]*)?\}`,
    String.raw`\$\{(${PATH})\}`,
    String.raw`\{\{|\}\}`,
    String.raw`\{(${PATH})${PYTHON_FORMAT}\}`,
    "[{}]",
  ].join("|"),
  "gu",
);
const KERNEL_CALL = /\{\{\s*[\w.]+ +(?:\w+=)?[$'"][^{}]*\}\}/g;
const JINJA_TAG = /\{%[-+]?\s*raw\b[^]*?endraw\s*[-+]?%\}|\{%[^]*?%\}|\{#[^]*?#\}|\{\{[^]*?\}\}/g;
const LETTERS_PER_SLIP = 4;

function kindOf({ text, path }: Slot): Kind {
  if (path === "") return text.length === 2 ? "escape" : "brace";
  if (/^(\{\{|\$\{input:)/.test(text)) return "marked";
  return text.startsWith("$") ? "dollar" : "python";
}

/**
 * Messages with `{{name}}`, `{name}`, `${name}`, `${input:name}` or `{{$name}}`. As text and code
 * have such braces too, the fields of the row tell which kind the file is of.
 */
export function placeholders(file: PromptText, messages: WrittenMessage[]): Filling {
  const tags = slotsOf(file, messages, TAG);
  const tokens = slotsOf(file, messages, TOKEN).map((slot): Token => {
    const setting = slot.path === "" ? "prose" : settingOf(slot);
    return { ...slot, kind: kindOf(slot), setting };
  });
  if (tokens.every(({ path }) => path === "")) {
    return { variables: variablesAt(tags), render: faultless((row) => fill(messages, tags, row)) };
  }
  if (tags.length === 0 && tokens.some(({ text }) => /^\{\{\s*\$/.test(text))) {
    const [call] = slotsOf(file, messages, KERNEL_CALL);
    const message =
      "Semantic Kernel's functions are not run. Put the result in a field of the row.";
    if (call) throw new Mistake(call.place, message);
  }

  const braces = new Braces(tags, tokens);
  return {
    variables: variablesAt(tags),
    render: faultless((row) => fill(messages, braces.slotsFor(row), row)),
    readingFor(row) {
      try {
        const slots = braces.slotsFor(row);
        const unfilled = braces.named.filter((token) => !slots.includes(token));
        return { variables: variablesAt(slots), unfilled: unfilled.map(({ text }) => text) };
      } catch (error) {
        // Rendering reports it.
        if (error instanceof Mistake) return { variables: [], unfilled: [] };
        throw error;
      }
    },
  };
}

/** Jinja would send `{name}` and its like as they stand, so one that names a field stops the row. */
export function withoutPlaceholders(
  file: PromptText,
  messages: WrittenMessage[],
  jinja: Filling,
): Filling {
  function outsideTags(message: WrittenMessage): Slot[] {
    const tags = [...message.content.matchAll(JINJA_TAG)];
    return slotsOf(file, [message], TOKEN).filter(
      (slot) => slot.path !== "" && !isWithin(tags, slot.start) && settingOf(slot) === "prose",
    );
  }
  const included = file.included
    .filter(({ path }) => !isJinjaName(path))
    .flatMap(({ path, place, text }) =>
      outsideTags({ role: "user", content: text, offset: 0 }).map((slot) => ({
        ...slot,
        place,
        text: `${slot.text} in ${path}`,
      })),
    );
  const rivals = [...messages.flatMap(outsideTags), ...included];
  return {
    ...jinja,
    render(row) {
      const rival = rivals.find(({ path }) => rootOf(row, path) !== undefined);
      if (!rival) return jinja.render(row);
      const { message, place } = ambiguous(rival);
      return { fault: { message, ...place } };
    },
  };
}

class Braces {
  /** All that could be placeholders. */
  readonly named: Token[];
  private readonly escapes: Token[];
  /** `{{{name}}}` holds both a tag and a placeholder of Python's. */
  private readonly triples = new Set<Slot>();
  /** Whether Python's `format` would take the text. */
  private readonly isFormatString: boolean;

  constructor(
    private readonly tags: Slot[],
    tokens: Token[],
  ) {
    this.named = tokens.filter(({ path }) => path !== "");
    this.escapes = tokens.filter(({ kind }) => kind === "escape");
    this.isFormatString = !tokens.some(({ kind }) => kind === "brace");
    for (const tag of tags) {
      const { message, start } = tag;
      const inner = this.named.find((one) => one.message === message && one.start === start + 1);
      if (inner) this.triples.add(tag).add(inner);
    }
  }

  /** What this row fills. Throws a `Mistake` where that would be a guess. */
  slotsFor(row: JsonObject): Slot[] {
    const isField = ({ path }: Slot): boolean => rootOf(row, path) !== undefined;
    const fields = this.named.filter((token) => !this.triples.has(token) && isField(token));
    const plain = fields.filter(({ kind }) => kind !== "marked");
    const isPython = plain.some((token) => token.kind === "python" && this.shows(token, row));
    const tags = isPython ? this.tags.filter((tag) => !this.triples.has(tag)) : this.tags;
    if (isPython ? tags.some(isField) : tags.length > 0) {
      const rival = plain.find(({ setting }) => setting === "prose");
      if (rival) throw ambiguous(rival);
      const marked = fields.filter(({ kind, setting }) => kind === "marked" && setting === "prose");
      return inOrder([...this.tags, ...marked]);
    }

    const marked = this.named.filter(
      (token) => token.kind === "marked" && (token.setting === "prose" || isField(token)),
    );
    const dollar = plain.find((token) => token.kind === "dollar" && this.shows(token, row));
    // To Python, `${price}` is a dollar sign and a placeholder.
    if (isPython && dollar) throw ambiguous(dollar);
    if (isPython) return inOrder([...marked, ...this.ofPython(isField)]);
    if (dollar ?? marked.some(({ text }) => text.startsWith("$"))) {
      return inOrder([...marked, ...this.ofKind("dollar", isField, false)]);
    }
    const meant = this.named.find((token) => seemsMeant(token, row));
    if (marked.length > 0 || !meant) return marked;
    if (isField(meant)) throw ambiguous(meant);
    return [meant];
  }

  private get hasEscapes(): boolean {
    return this.isFormatString && this.escapes.length > 0;
  }

  /** Whether a token that names a field shows that the file is of its kind. */
  private shows(token: Token, row: JsonObject): boolean {
    if (token.setting === "prose") return true;
    if (this.tags.length > 0) return false;
    if (token.setting === "span") return row.input === undefined || meansInput(token);
    return token.kind === "python" && this.hasEscapes;
  }

  private ofPython(isField: (slot: Slot) => boolean): Slot[] {
    const own = this.ofKind("python", isField, this.hasEscapes);
    const formatted = own.find(({ text, path }) => text !== `{${path}}`);
    if (formatted) {
      const { text, path, place } = formatted;
      const message = `cannot fill ${text}, as Python's formats are not applied. Write {${path}}.`;
      throw new Mistake(place, message);
    }
    if (this.isFormatString) return [...own, ...this.escapes];
    // A `}}` alone is the end of nested JSON.
    const opening = this.escapes.find(({ text }) => text === "{{");
    if (!opening) return own;
    throw new Mistake(
      opening.place,
      "cannot fill the prompt, in which some braces are doubled, as in Python, and others are not. " +
        "Double all that are text, or none.",
    );
  }

  /** The placeholders of the file's own kind, with those whose field the row lacks. */
  private ofKind(kind: Kind, isField: (slot: Slot) => boolean, isPlain: boolean): Token[] {
    return this.named.filter((token) => {
      if (token.kind !== kind) return false;
      if (isPlain && !token.path.includes(" ")) return true;
      if (!isField(token)) return token.setting === "prose" && !token.path.includes(" ");
      if (token.setting === "example") throw ambiguous(token);
      return true;
    });
  }
}

function meansInput({ path }: Slot): boolean {
  return meaningOf(path)?.field === "input";
}

/** In a file that uses no field: a name for the input, or a slip in a field's name. */
function seemsMeant(token: Token, row: JsonObject): boolean {
  if (meansInput(token)) return true;
  if (token.setting !== "prose" || follow(row, token.path)) return false;
  const name = plainName(token.path);
  const isNear = (field: string): boolean =>
    distance(name, plainName(field)) <= name.length / LETTERS_PER_SLIP;
  return Object.keys(row).some(isNear);
}

function ambiguous({ text, path, place }: Slot): Mistake {
  return new Mistake(
    place,
    `has "${path}", so ${text} could be a placeholder or just text. Write every placeholder of ` +
      `this prompt with two braces, as in {{${path}}}, and put what is just text in backticks.`,
  );
}

function inOrder(slots: Slot[]): Slot[] {
  return slots.sort(
    (one, other) => one.message.offset - other.message.offset || one.start - other.start,
  );
}
