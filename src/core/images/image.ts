// Images above the providers. Rows, requests and journals hold a short reference to the bytes, which
// becomes a `data:` URL only for the call itself.

import type { Image } from "../models/model";

/** JSON leaves a symbol out, so what stands under this one reaches no hash, journal or export. */
export const SOURCE = Symbol.for("judgelens.imageSource");

export interface ImageSource {
  /** The path, address or `data:` URL, as the row or the prompt has it. */
  written: string;
  /** The whole path, if it is a file. */
  file?: string;
  /** Throws if they are no longer those of the reference. An address has none. */
  bytes?: () => Uint8Array;
  /** The prompt names it for every row. */
  ofPrompt?: boolean;
}

export interface HeldImage extends Image {
  /** A file's path, as it was written. */
  name?: string;
  /** The type of the row's part, such as `image_url`. */
  part?: string;
  /** Absent once it has been read back from a journal. */
  [SOURCE]?: ImageSource;
}

/** An image that has no place in a text yet. */
export type LooseImage = Omit<HeldImage, "at">;

export interface TextWithImages {
  content: string;
  images?: HeldImage[];
}

export type Piece = string | LooseImage;

export const REFERENCE = /image:([0-9a-f]{32}\.(?:png|jpeg|gif|webp))/;
const WHOLE_REFERENCE = new RegExp(`^${REFERENCE.source}$`);

/** The name of a reference's file in the store. Undefined for any other URL. */
export function storedName(url: string): string | undefined {
  return WHOLE_REFERENCE.exec(url)?.[1];
}

export function isWebAddress(url: string): boolean {
  return /^(https?|gs):\/\/\S/i.test(url);
}

/** The texts and images in their order, without empty texts. */
export function piecesOf({ content, images = [] }: TextWithImages): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { at, ...image } of images) {
    pieces.push(content.slice(from, at), image);
    from = at;
  }
  return [...pieces, content.slice(from)].filter((piece) => piece !== "");
}

/** `between` goes between two texts that no image parts. */
export function joinPieces(pieces: Piece[], between = ""): TextWithImages {
  const images: HeldImage[] = [];
  let content = "";
  for (const [index, piece] of pieces.entries()) {
    if (typeof piece !== "string") images.push({ ...piece, at: content.length });
    else content += typeof pieces[index - 1] === "string" ? between + piece : piece;
  }
  return images.length > 0 ? { content, images } : { content };
}

/** For places that show text alone. */
export function withImagesNamed(message: TextWithImages): string {
  if (!message.images) return message.content;
  return piecesOf(message)
    .map((piece) => (typeof piece === "string" ? piece : labelOf(piece)))
    .join("\n");
}

function labelOf({ name, url }: LooseImage): string {
  const label = name ?? (isWebAddress(url) ? url : undefined);
  return label === undefined ? "[image]" : `[image: ${label}]`;
}

export function imagesIn(messages: string | TextWithImages[] | undefined): HeldImage[] {
  const hasAny = Array.isArray(messages) && messages.some(({ images }) => images);
  return hasAny ? messages.flatMap(({ images = [] }) => images) : [];
}
