import { type ChatMessage, inputText, type Row } from "../datasets/row";
import { follow, rootOf } from "../datasets/shapes/reading/values";
import { imagesIn } from "../images/image";
import { asText, isObject, type JsonObject } from "../json";
import type { Message } from "../models/model";
import type { Template } from "../prompts/template";
import { variablesOf } from "./variables";

export type TextPart = "question" | "history" | "system" | "contexts";

/** A shorter text may stand in another by chance. */
const DISTINCT_LENGTH = 12;
/** Keys whose values say what a turn or a part is. */
const LABEL = /^(role|from|speaker|type)$/;

/**
 * Which parts of a row a prompt sends. A filter may change a part beyond recognition, so the prompt
 * is filled again with that part altered: if the messages change, they hold it.
 */
export class RowUse {
  private readonly turns: ChatMessage[];
  /** The place of the user's last turn. */
  private readonly asked: number;
  private readonly known = new Map<TextPart, boolean>();

  /** `messages` are the prompt's own, without an input that follows them. */
  constructor(
    readonly row: Row,
    private readonly template?: Template,
    readonly messages: Message[] = [],
  ) {
    const input = row.bareInput ?? row.content.input ?? [];
    this.turns = typeof input === "string" ? [{ role: "user", content: input }] : input;
    this.asked = this.turns.findLastIndex(({ role }) => role === "user");
  }

  /** Whether the prompt leaves the user's turn to the row's input. */
  get leavesTurn(): boolean {
    const last = this.messages.at(-1);
    const isRequest = last?.role === "user" && (last.content !== "" || last.images !== undefined);
    return !isRequest && last?.role !== "tool" && this.omits("question");
  }

  /** Whether the row has this part, and the prompt sends nothing of it. */
  omits(part: TextPart): boolean {
    const omits = this.known.get(part) ?? this.findOmitted(part);
    this.known.set(part, omits);
    return omits;
  }

  omitsImageOf(shown: ChatMessage[] | string | undefined): boolean {
    const sent = new Set(imagesIn(this.messages).map(({ url }) => url));
    return imagesIn(shown).some(({ url }) => !sent.has(url));
  }

  /** The messages of the row's input, less those that the prompt has already. */
  notYetSent(input: Message[]): Message[] {
    const asked = input.findLastIndex(({ role }) => role === "user");
    return input.filter(
      ({ role }, at) => at >= asked || this.omits(role === "system" ? "system" : "history"),
    );
  }

  private textsOf(part: TextPart): string[] {
    const partAt = ({ role }: ChatMessage, at: number): TextPart => {
      if (role === "system") return "system";
      return at === this.asked ? "question" : "history";
    };
    const texts =
      part === "contexts"
        ? (this.row.content.contexts ?? [])
        : this.turns.filter((turn, at) => partAt(turn, at) === part).map(({ content }) => content);
    return texts.map((text) => text.trim()).filter((text) => text !== "");
  }

  private findOmitted(part: TextPart): boolean {
    const { template, messages } = this;
    const texts = this.textsOf(part);
    if (texts.length === 0) {
      const question = part === "question" ? this.turns[this.asked] : undefined;
      return question !== undefined && this.omitsImageOf([question]);
    }
    if (!template) return true;
    const others = (["question", "history", "system", "contexts"] as const)
      .filter((other) => other !== part)
      .flatMap((other) => this.textsOf(other));
    const own = texts.filter((text) => !others.some((other) => other.includes(text)));
    const isQuoted = (text: string): boolean =>
      text.length >= DISTINCT_LENGTH && messages.some(({ content }) => content.includes(text));
    if (own.some(isQuoted)) return false;
    const again = template.render(this.withAltered(part, own.length > 0 ? own : texts, others));
    return "messages" in again && JSON.stringify(again.messages) === JSON.stringify(messages);
  }

  /** The row's variables, with the texts altered under every name that they have. */
  private withAltered(part: TextPart, texts: string[], others: string[]): JsonObject {
    const { fields, mapping, content, bareInput } = this.row;
    const paths = mapping.fields[part === "contexts" ? "contexts" : "input"]?.split(" + ") ?? [];
    const choices = bareInput
      ? inputText(content).slice(inputText({ input: bareInput }).length)
      : "";
    // A part may be put together from several values, as a map or a list of parts is.
    const pieces = new Set<string>();
    mapValues(
      paths.map((path) => follow(fields, path)?.value),
      (value) => {
        const isPiece = texts.some((text) => text.includes(value) || text.includes(escaped(value)));
        if (isPiece && !choices.includes(value.trim()) && !others.includes(value))
          pieces.add(value);
        return undefined;
      },
    );

    function alter(value: string): string | undefined {
      if (pieces.has(value) || texts.includes(value.trim())) return altered(value);
      if (others.some((other) => other.includes(value.trim()))) return undefined;
      // It may be part of a longer text, or of JSON in a cell of a table.
      const held = texts
        .flatMap((text) => [text, escaped(text)])
        .find((text) => value.includes(text.length < DISTINCT_LENGTH ? `"${text}"` : text));
      return held === undefined ? undefined : value.replaceAll(held, altered);
    }

    const variables = variablesOf(this.row);
    // A question such as "Go on" may also be an earlier turn, in a list of its own.
    const isRepeated = part === "question" && texts.some((text) => others.includes(text));
    const sources = paths.length === 1 ? ["input", rootOf(fields, paths.join())] : ["input"];
    for (const [name, value] of Object.entries(variables)) {
      if (isRepeated && Array.isArray(value) && !sources.includes(name)) continue;
      variables[name] = mapValues(value, alter);
    }
    return variables;
  }
}

/** At both ends, as a filter may keep only one. */
function altered(text: string): string {
  return `qz ${text} zq`;
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** A copy in which each text or number is replaced by what `change` gives for it, if anything. */
function mapValues(value: unknown, change: (text: string) => string | undefined): unknown {
  if (Array.isArray(value)) return value.map((child) => mapValues(child, change));
  if (value === null || value === undefined) return value;
  if (!isObject(value)) return change(asText(value)) ?? value;
  const children = Object.entries(value)
    .filter(([key]) => !LABEL.test(key))
    .map(([key, child]) => [key, mapValues(child, change)] as const);
  return { ...value, ...Object.fromEntries(children) };
}
