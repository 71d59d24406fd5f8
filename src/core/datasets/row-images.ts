import { messageOf } from "../errors";
import {
  badImage,
  holdImage,
  isInline,
  looksLikeImage,
  type ReadImage,
} from "../images/hold-image";
import { imagesIn, piecesOf } from "../images/image";
import type { MappedFields } from "./fields";
import type { ChatMessage, Row, RowContent } from "./row";

const LONGEST_ADDRESS = 2000;

/** Turns the images of a row's input into references. One that cannot be sent is the row's fault. */
export function withImagesHeld(mapped: MappedFields, read?: ReadImage): MappedFields {
  const { content } = mapped;
  if (!Array.isArray(content.input) || imagesIn(content.input).length === 0) return mapped;
  const hold = ({ images, ...message }: ChatMessage): ChatMessage =>
    images
      ? { ...message, images: images.map((image) => ({ ...holdImage(image, read), at: image.at })) }
      : message;
  let { fault } = mapped;
  try {
    if (!fault) return { ...mapped, content: { ...content, input: content.input.map(hold) } };
  } catch (error) {
    fault = `This row ${badImage(messageOf(error))}`;
  }
  return { ...mapped, content: { ...content, input: withPartsNamed(content.input) }, fault };
}

/** Without an input, the other fields stand in for it, so none is unused. */
export function unusedImageFields({ content, fields, mapping }: Row): string[] {
  if (content.input === undefined) return [];
  const isImage = (value: unknown): boolean =>
    typeof value === "string" &&
    (value.length <= LONGEST_ADDRESS || isInline(value)) &&
    looksLikeImage(value);
  return mapping.unused.filter((name) => {
    const value = fields[name];
    return isImage(Array.isArray(value) ? value[0] : value);
  });
}

/**
 * The input with `[image_url]` or the like for each image. Ids are made of this, so that a row
 * stays the same row when its image is replaced. Stored labels and baselines hold those ids.
 */
export function withPartsNamed(input: RowContent["input"]): RowContent["input"] {
  if (!Array.isArray(input) || imagesIn(input).length === 0) return input;
  return input.map((message) => ({
    role: message.role,
    content: piecesOf(message)
      .flatMap((piece) =>
        typeof piece === "string" ? piece : (piece.part && `[${piece.part}]`) || [],
      )
      .join("\n"),
  }));
}
