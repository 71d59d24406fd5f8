// From an image's reference back to its bytes: for the call, for the store and for the screen.

import { messageOf } from "../../core/errors";
import { type HeldImage, imagesIn, SOURCE, storedName } from "../../core/images/image";
import { imageError } from "../../core/models/message-parts";
import type { Message, Model } from "../../core/models/model";
import type { RowRecord } from "../../core/runs/run";
import { asWritten } from "../../core/targets/row-images";
import { isModel, type Variant } from "../../core/targets/variant";
import type { Models } from "../../engine/session";
import { keepImage, readImage } from "../../store/image-files";

type Named = Pick<HeldImage, "url" | typeof SOURCE>;

/** An address stays as it is. Throws, with the reason, if the bytes are not to be had. */
function urlToSend(image: Named, store: string | undefined): string {
  const type = storedName(image.url)?.split(".")[1];
  if (type === undefined) return image.url;
  const bytes = (store && readImage(store, image.url)) || image[SOURCE]?.bytes?.();
  if (!bytes) throw new Error("An image of this row is no longer in the store. Run it again.");
  return `data:image/${type};base64,${Buffer.from(bytes).toString("base64")}`;
}

/**
 * What a page can show: a `data:` URL or an address. If the bytes are gone, it is the reference.
 * An image that was just read needs no store.
 */
export function urlToShow(image: Named, store?: string): string {
  try {
    return urlToSend(image, store);
  } catch {
    return image.url;
  }
}

/** The message with its images ready for a page. */
export function withImagesShown(message: Message, store?: string): Message {
  const images = message.images?.map((image) => ({ ...image, url: urlToShow(image, store) }));
  return images ? { ...message, images } : message;
}

/** The same models, but they take references. The bytes are in memory only during a call. */
export function takingImages(
  { judges, target, simulator, writer, ...others }: Models,
  subject: Variant | undefined,
  store: string | undefined,
): Models {
  const withBytes = ({ images = [], ...message }: Message): Message => ({
    ...message,
    images: images.map((image) => ({
      at: image.at,
      detail: image.detail,
      url: urlToSend(image, store),
    })),
  });
  const isProgram = subject && !isModel(subject.target);
  return {
    judges: judges.map((judge) => rewriting(judge, withBytes)),
    target: target && rewriting(target, isProgram ? asWritten : withBytes),
    simulator: simulator && rewriting(simulator, withBytes),
    writer: writer && rewriting(writer, withBytes),
    ...others,
  };
}

function rewriting(model: Model, rewrite: (message: Message) => Message): Model {
  function rewritten(message: Message): Message {
    try {
      return message.images ? rewrite(message) : message;
    } catch (error) {
      throw imageError(messageOf(error));
    }
  }
  const complete: Model["complete"] = async (request, context) =>
    model.complete({ ...request, messages: request.messages.map(rewritten) }, context);
  return new Proxy(model, {
    get: (target, key): unknown => (key === "complete" ? complete : Reflect.get(target, key)),
  });
}

/** Puts the images that a record refers to into the store, where they are not yet. */
export function keepImagesOf({ content, exchanges }: RowRecord, store: string): void {
  const sent = exchanges.flatMap(({ request }) => imagesIn(request.messages));
  for (const image of [...imagesIn(content.input), ...sent]) {
    keepImage(store, image.url, () => {
      try {
        return image[SOURCE]?.bytes?.();
      } catch {
        // The file has changed since it was sent. The verdict is still worth keeping.
        return undefined;
      }
    });
  }
}
