// Servers reject images and tools under any status, even as a missing model or a fault of their own.

import { ServerFailure } from "./failures";
import type { ModelOptions } from "./provider";

/** Which parts a request had. */
export interface Parts {
  images: boolean;
  tools: boolean;
}

/** What such a rejection can be mistaken for. */
const MISTAKEN = ["rejected", "server", "model-not-found", "auth"];
const NO_IMAGES =
  /(not|n't|no endpoints found that) support\w* (\w+ )?(image|vision|multi.?modal)|(image|vision|multi.?modal)[\w ]{0,20} (is|are) (not|only) (supported|enabled)|not a (multi.?modal|vision)|required for image input|unknown variant .image|at most 0 image|content\W* must be a string/i;
const ABOUT_AN_IMAGE =
  /image|multi.?modal|\bmedia\b|media_type|mime.?type|file.?uri|access the file|fetch content|\burl=/i;
const NO_TOOLS =
  /(not|n't|no endpoints found that) support\w* (parameters: )?\W*(tool|function)(?!.choice)|(tools?|functions?)\W?( use| calling| calls)?\W? (is|are) not (supported|enabled)|(unsupported|unrecogni[sz]ed|unknown)[\w ]*:? \W?tools\b|tools param requires|enable-auto-tool-choice/i;

/** The failure in other words, if the server has said that an image or the tools are at fault. */
export function partFailure(
  { code, fault }: ServerFailure,
  sent: Parts,
  { name, model }: ModelOptions,
): ServerFailure | undefined {
  if (!MISTAKEN.includes(code) || fault.status === 401) return undefined;
  // A model's name may hold any of the words.
  const said = model.length > 5 ? fault.message.replaceAll(model, "") : fault.message;
  const fail = (kind: string, what: string, cure: string): ServerFailure =>
    new ServerFailure(fault, { code: kind, remedy: "fail-row", what, cure });

  if (sent.images && NO_IMAGES.test(said)) {
    return fail("image", `${name} takes no images`, "Use a model that does.");
  }
  if (sent.tools && NO_TOOLS.test(said)) {
    const cure = "Use a model that does, or turn on tool calling in its server.";
    return fail("tools", `${name} takes no tools`, cure);
  }
  if (sent.images && ABOUT_AN_IMAGE.test(said)) {
    const cure = "Check the image's type, size and address, and that the model takes images.";
    return fail("image", `${name} could not use an image of this row`, cure);
  }
  return undefined;
}

/** A rejection that nothing explains. Rows without these parts may still fare well. */
export function unexplained(failure: ServerFailure, sent: Parts, name: string): ServerFailure {
  if (failure.code !== "rejected" || !(sent.images || sent.tools)) return failure;
  const parts = [sent.images && "images", sent.tools && "tools"].filter(Boolean).join(" and ");
  return new ServerFailure(failure.fault, {
    code: sent.images ? "image" : "tools",
    remedy: failure.remedy,
    what: `${name} rejected a request with ${parts}`,
    cure: `Check the ${parts}, that the model takes them, and its params.`,
  });
}
