import type { JsonObject } from "../../json";
import type { Engine } from "../engines/engine";
import { tagMarkdownImages } from "../image-tags";
import type { Body, Settings } from "../settings";
import type { Template } from "../template";

const KINDS: unknown[] = ["image", "audio", "file"];

/** Version 1 sends a Markdown image as an image. Version 2 has inputs of a `kind` for that. */
export function readMediaInputs(
  settings: Settings,
  properties: (JsonObject & { name: string })[],
  engine: Engine,
  body: Body,
): Template["media"] {
  const media = properties
    .filter(({ kind }) => KINDS.includes(kind))
    .map(({ name, kind, default: fallback }) => ({ name, kind: String(kind), fallback }));
  const isSecond = properties.some(({ kind }) => kind) || settings.get("model", "id") !== undefined;
  if (!isSecond) {
    const add = engine.add.bind(engine);
    engine.add = (name, source, ...rest) => add(name, tagMarkdownImages(source), ...rest);
    return undefined;
  }
  const tagged = tagMarkdownImages(body.text);
  if (tagged !== body.text) {
    const index = body.text.split("").findIndex((letter, at) => letter !== tagged[at]);
    const message =
      "Prompty 2 sends a Markdown image as text. To send the image, declare an input with kind: image, and write {{NAME}} here.";
    settings.file.warn(settings.file.placeOf(body.offset + index), message);
  }
  return media.length > 0 ? media : undefined;
}
