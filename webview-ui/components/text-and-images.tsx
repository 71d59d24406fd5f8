import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import {
  isWebAddress,
  type LooseImage,
  piecesOf,
  type TextWithImages,
} from "../../src/protocol/images";
import "../styles/images.css";
import { Icon } from "./icon";

/** Gives the `data:` URL of a reference. Without it, the host has done that beforehand. */
type Load = (url: string) => Promise<string>;

const DRAWABLE = /^data:image\/(png|jpeg|gif|webp);base64,/;

/** A message's text, with each image in its place. An address is text, and is never fetched. */
export function TextAndImages({ message, load }: { message: TextWithImages; load?: Load }): VNode {
  return (
    <>
      {piecesOf(message).map((piece, index) =>
        typeof piece === "string" ? (
          piece
        ) : (
          <Picture key={`${index} ${piece.url}`} image={piece} load={load} />
        ),
      )}
    </>
  );
}

function Picture({ image: { url, name }, load }: { image: LooseImage; load?: Load }): VNode {
  const [shown, setShown] = useState(load && !isWebAddress(url) ? undefined : url);
  useEffect(() => {
    if (shown === undefined) load?.(url).then(setShown, () => setShown(url));
  }, []);

  if (shown === undefined) return <Note text={name ?? "Image"} />;
  if (isWebAddress(shown)) return <Note text={`${shown} (only the model fetches it)`} />;
  if (!DRAWABLE.test(shown))
    return <Note text={`${name ?? "This image"} is not stored here. Run again to see it.`} />;
  return <img class="picture" src={shown} alt={name ?? "Image"} title={name} draggable={false} />;
}

function Note({ text }: { text: string }): VNode {
  return (
    <span class="picture-note">
      <Icon name="file-media" /> {text}
    </span>
  );
}
