// A row's images as the judge and a program get them.

import type { ChatMessage, Row, RowContent } from "../datasets/row";
import { withPartsNamed } from "../datasets/row-images";
import { follow } from "../datasets/shapes/reading/values";
import { holdImage, isInline } from "../images/hold-image";
import {
  type HeldImage,
  imagesIn,
  joinPieces,
  type LooseImage,
  type Piece,
  piecesOf,
  SOURCE,
} from "../images/image";
import { type Marked, Marks } from "../images/marks";
import { asText, type JsonObject } from "../json";
import type { Message, ModelRequest } from "../models/model";

const NOT_SHOWN = "[an image that is not shown]";
/** A shorter value may end a data URL by chance. */
const SHORTEST_BASE64 = 12;

/**
 * The row's input, with the images that the request took from its fields. `describe` gives the text
 * that stands in for a missing input.
 */
export function inputWithImages(
  row: Row,
  request: Pick<ModelRequest, "messages"> | undefined,
  describe: (row: Row) => string | undefined,
): RowContent["input"] {
  const { input } = row.content;
  const sent = imagesIn(request?.messages)
    .filter((image) => !image[SOURCE]?.ofPrompt)
    .map(({ at, ...image }) => image);
  if (input !== undefined && sent.length === 0) return input;

  const marks = new Marks();
  function ofText(text: string): string {
    const image = sent.find((one) => isWrittenAs(one, text));
    if (image) return marks.of(image);
    return sent.length > 0 && /^data:image\//.test(text) ? NOT_SHOWN : text;
  }
  let messages: ChatMessage[];
  if (Array.isArray(input)) {
    messages = input;
  } else {
    const flat = (): JsonObject =>
      Object.fromEntries(
        Object.entries(row.fields).map(([name, value]) => [name, marks.flatten(value, ofText)]),
      );
    const text = input === undefined ? describe({ ...row, fields: flat() }) : ofText(input);
    if (sent.length === 0 && !marks.areIn(text ?? "")) return text;
    const pieces = marks.split(text ?? "").map((piece) => heldOrNamed(piece, row));
    messages = [{ role: "user", ...joinPieces(pieces) }];
  }
  return withOthers(messages, sent, row.fields);
}

/** Of the fields that a row's input leaves unused, those whose images the judge does not see either. */
export function withoutImageFields(unused: string[], row: Row, judged: RowContent): string[] {
  const shown = row.content.input === undefined ? [] : imagesIn(judged.input);
  const isShown = (value: unknown): boolean =>
    typeof value === "string" && shown.some((image) => isWrittenAs(image, value));
  return unused.filter(
    (name) => shown.length === 0 || ![follow(row.fields, name)?.value].flat().some(isShown),
  );
}

function isWrittenAs(image: LooseImage, text: string): boolean {
  const { written = "" } = image[SOURCE] ?? {};
  return written === text || (text.length >= SHORTEST_BASE64 && written.endsWith(`,${text}`));
}

function heldOrNamed(piece: string | Marked, { readImage }: Row): Piece {
  if (typeof piece === "string") return piece;
  // Such a row has a fault, and is not judged.
  if ("unsent" in piece) return "";
  try {
    return piece[SOURCE] ? piece : holdImage(piece, readImage);
  } catch {
    // The target was not sent it either.
    return NOT_SHOWN;
  }
}

/** Adds the images that the messages lack to the user's last turn, each under its field's name. */
function withOthers(
  messages: ChatMessage[],
  sent: LooseImage[],
  fields: JsonObject,
): ChatMessage[] {
  const shown = new Set(imagesIn(messages).map(({ url }) => url));
  const added = sent.flatMap((image): Piece[] => {
    if (shown.has(image.url)) return [];
    shown.add(image.url);
    const name = Object.keys(fields).find((key) => fields[key] === image[SOURCE]?.written);
    return name === undefined ? [image] : [`\n${name}:`, image];
  });
  if (added.length === 0) return messages;
  const place = messages.findLastIndex(({ role }) => role === "user");
  const last = messages[place];
  if (!last) return [...messages, { role: "user", ...joinPieces(added) }];
  return messages.with(place, { ...last, ...joinPieces([...piecesOf(last), ...added]) });
}

/**
 * A program's one message: the row as JSON. Each image is listed, so that its bytes are in the cache
 * key, and a data URL is cut out until the call.
 */
export function programMessage(row: Row, variables: JsonObject, prompt?: Message[]): Message {
  const { input } = row.content;
  const marks = new Marks();
  for (const value of Object.values(row.fields)) marks.flatten(value);
  const images = [
    ...imagesIn(input),
    ...imagesIn(prompt),
    ...marks.all.map((marked) => heldOrNamed(marked, row)).filter((one) => typeof one !== "string"),
  ];
  const json = asText({
    ...variables,
    ...(variables.input === input && { input: withPartsNamed(input) }),
    ...(prompt && { renderedPrompt: prompt.map(withImagesAsWritten) }),
  });

  let pieces: Piece[] = [json];
  const byText = new Map(images.map((image) => [image[SOURCE]?.written ?? "", image]));
  // One may hold another, as a data URL does its base64.
  for (const [, image] of [...byText].sort(([one], [other]) => other.length - one.length)) {
    const cut = cutOut(image);
    if (cut === "") pieces.push(image);
    else
      pieces = pieces.flatMap((piece) =>
        typeof piece === "string" ? around(piece, cut, image) : piece,
      );
  }
  return { role: "user", ...joinPieces(pieces) };
}

function around(text: string, cut: string, image: LooseImage): Piece[] {
  return text.split(cut).flatMap((part, index) => (index === 0 ? part : [image, part]));
}

/** The text that a program's message leaves out for an image. */
function cutOut(image: LooseImage): string {
  const { written = "" } = image[SOURCE] ?? {};
  return isInline(written) ? JSON.stringify(written).slice(1, -1) : "";
}

function withImagesAsWritten({ images, ...message }: Message): Message {
  const written = images?.map(({ at, detail, url, [SOURCE]: source }: HeldImage) => ({
    url: source?.written ?? url,
    at,
    detail,
  }));
  return written ? { ...message, images: written } : message;
}

/** A program's message, whole again. */
export function asWritten(message: Message): Message {
  const texts = piecesOf(message).map((piece) =>
    typeof piece === "string" ? piece : cutOut(piece),
  );
  return { role: message.role, content: texts.join("") };
}
