// Whether all that a row holds beside text will reach the models.

import { looksLikeImage, unsent } from "../../../images/hold-image";
import { imagesIn } from "../../../images/image";
import { isObject, type JsonObject } from "../../../json";
import { excerpt } from "../../../text";
import type { FieldMap } from "../../mapping";
import type { RowContent } from "../../row";
import type { RowView } from "../shape";
import { repliesIn, spelledMessages } from "./envelopes";
import { structured } from "./literal";
import { bareParts } from "./media";
import { readTurns, type Turn } from "./messages";
import { follow, isList, isTextList, member } from "./values";

const ANSWERS = /^(output|steps|expected_steps|tools|checks)/;

/** Ollama's request to generate has its images beside the prompt. */
export function addListedImages(content: RowContent, row: RowView, paths: FieldMap): void {
  const { input } = content;
  const found = paths.input === "prompt" ? row.free("images") : undefined;
  const urls = structured(found?.value);
  if (!found || typeof input !== "string" || !isTextList(urls)) return;
  if (urls.length === 0 || !urls.every(looksLikeImage)) return;
  row.take(found.path);
  const images = urls.map((url) => ({ url, at: input.length }));
  content.input = [{ role: "user", content: input, images }];
}

/**
 * Gives the reason why the row cannot be shown to a model, if there is one, and warns of parts
 * that were not understood.
 */
export function checkMedia(
  { fields, others, written }: Record<"fields" | "others" | "written", JsonObject>,
  content: RowContent,
  paths: FieldMap,
  warnings: string[],
): string | undefined {
  const sent = new Set(imagesIn(content.input).map(({ url }) => url));
  let fault: string | undefined;
  function check(path: string, turns: Turn[], isShown: (url: string) => boolean): void {
    for (const { media, unread } of turns) {
      for (const type of unread) {
        const warning = `"${path}" has a part of type "${excerpt(type, 40)}", which is not known and is read as its JSON. If it is text, write it as { "type": "text", "text": … }.`;
        if (!warnings.includes(warning)) warnings.push(warning);
      }
      for (const one of media) {
        if ("unsent" in one) fault ??= `This row ${unsent(one.unsent)}`;
        else if (!isShown(one.url))
          fault ??= `This row has an image in "${path}" that the judge would not see. Only the input can hold images, up to the user's last turn. Move it there, or describe it in text.`;
      }
    }
  }

  for (const [field, joined] of Object.entries(paths)) {
    for (const path of joined.split(" + ")) {
      const value = Object.hasOwn(fields, path) ? fields[path] : follow(fields, path)?.value;
      const isSpelt = field === "input" && isList(content.input);
      const turns = turnsIn(isSpelt ? structured(value) : value, !ANSWERS.test(field));
      check(path, turns, (url) => sent.has(url));
    }
  }
  // A log keeps its messages inside a request or a response, or as text.
  for (const field of ["input", "output"] as const) {
    const [path = field, ...joined] = paths[field]?.split(" + ") ?? [];
    const value = repliesIn(written[field])?.[0] ?? spelledMessages(written[field]);
    if (joined.length === 0) check(path, turnsIn(value, false), (url) => sent.has(url));
  }
  // Without an input, the judge is shown these.
  for (const [path, value] of content.input === undefined ? Object.entries(others) : []) {
    check(path, turnsIn(value, true), () => true);
  }
  return fault;
}

/** Only the messages that have parts. An answer may be JSON that merely looks like parts. */
function turnsIn(value: unknown, mayBeBare: boolean): Turn[] {
  if (!isObject(value) && !isList(value)) return [];
  const bare = mayBeBare ? bareParts(value) : undefined;
  if (bare) return readTurns([{ role: "user", content: bare }]) ?? [];
  const messages = isList(value) ? value : member(value, "messages");
  return (isList(messages) ? messages : [value])
    .filter((message) => isObject(message) && Object.values(message).some(isList))
    .flatMap((message) => readTurns([message]) ?? []);
}
