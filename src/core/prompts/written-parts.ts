import { readMedia, textIn } from "../datasets/shapes/reading/media";
import { imageTag } from "./image-tags";
import { Mistake } from "./prompt-text";
import type { Path, Settings } from "./settings";

/** A message's content in a prompt file: text, or a list of parts whose images become tags. */
export function writtenContent(settings: Settings, path: Path): string | undefined {
  const parts = settings.get(...path);
  if (!Array.isArray(parts)) return settings.text(...path);
  const texts = parts.map((part: unknown) => (typeof part === "string" ? part : textIn(part)));
  const written = parts.map((part: unknown, index) => {
    const text = texts[index];
    if (text !== undefined) return texts[index - 1] === undefined ? text : `\n${text}`;
    const media = readMedia(part);
    if (media && "url" in media) return imageTag(media);
    throw new Mistake(
      settings.placeOf(...path, index),
      'Only text and images can be sent. Write an image as { type: image_url, image_url: { url: "{{photo}}" } }.',
    );
  });
  return written.join("");
}
