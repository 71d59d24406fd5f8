// Gives a template of any format its images: those that it asks for, and those in a row's values.

import { kindOfFile } from "../datasets/shapes/reading/media";
import { messageOf } from "../errors";
import { badImage, holdImage, isInline, type ReadImage, unsent } from "../images/hold-image";
import { joinPieces, type LooseImage, type Piece, SOURCE } from "../images/image";
import { type Marked, Marks } from "../images/marks";
import { isObject, type JsonObject } from "../json";
import type { Message } from "../models/model";
import { hasImageTag, type ImageTag, splitAtTags } from "./image-tags";
import type { PromptText } from "./prompt-text";
import type { RenderFault, Template } from "./template";

/** Among a row's variables, the reader of its dataset's images. A prompt's own sample has none. */
export const ROW_IMAGES = Symbol.for("judgelens.rowImages");

type Variables = JsonObject & { [ROW_IMAGES]?: ReadImage };
type Rendered = ReturnType<Template["render"]>;

interface PromptFiles {
  file: PromptText;
  readImage: ReadImage | undefined;
}

const SOUND_OR_FILM = /\.(?:(mp3|wav|ogg|flac|m4a|aac)|(mp4|mov|webm|avi)|pdf|docx?|txt|csv)$/i;

class Refusal extends Error {
  constructor(readonly fault: RenderFault) {
    super(fault.message);
  }
}

export function withImages(template: Template, file: PromptText, readImage?: ReadImage): Template {
  return {
    ...template,
    render(variables) {
      try {
        return new Rendering(template, { file, readImage }, variables).render();
      } catch (error) {
        if (error instanceof Refusal) return { fault: error.fault };
        throw error;
      }
    },
  };
}

/** Of one row. */
class Rendering {
  private readonly marks = new Marks();
  /** The images of declared inputs, which Prompty always sends as the user. */
  private readonly declared = new Set<Marked>();

  constructor(
    private readonly template: Template,
    private readonly prompt: PromptFiles,
    private readonly variables: Variables,
  ) {}

  render(): Rendered {
    const rendered = this.renderText();
    if ("fault" in rendered) return rendered;
    const messages = rendered.messages.flatMap((one) => this.withImagesPlaced(one));
    const [only] = messages.length === 1 ? messages : [];
    // A Prompty file without roles speaks as the system, from which no provider takes images.
    const isShown = only?.role === "system" && only.images !== undefined;
    return { ...rendered, messages: isShown ? [{ ...only, role: "user" }] : messages };
  }

  private renderText(): Rendered {
    const { template, marks } = this;
    const given = this.withDeclaredMarked();
    const before = marks.all.length;
    const flat = Object.entries(given).map(
      ([name, value]) => [name, marks.flatten(value)] as const,
    );
    const ofParts = marks.all.slice(before);
    if (ofParts.length === 0) return template.render(given);
    const whole = template.render(Object.fromEntries(flat));
    const printed = textsOf(whole).flatMap((text) => marks.split(text));
    if (ofParts.some((marked) => printed.includes(marked))) return whole;

    // The prompt may go through the parts itself.
    const apart = template.render(given);
    const written = ofParts.flatMap((one) => ("url" in one && isInline(one.url) ? one.url : []));
    const isSpelt = (text: string | ImageTag): boolean =>
      typeof text === "string" && written.some((url) => text.includes(url));
    if (!textsOf(apart).flatMap(splitAtTags).some(isSpelt)) return apart;
    const message =
      "has an image that the prompt would send as text. Put in the whole list of parts.";
    return "fault" in whole ? whole : { fault: { message } };
  }

  private withDeclaredMarked(): JsonObject {
    let given: JsonObject = this.variables;
    for (const { name, kind, fallback } of this.template.media ?? []) {
      const url = given[name] ?? fallback;
      if (typeof url !== "string" || url === "") continue;
      const marked = kind === "image" ? { url } : { unsent: kind };
      this.declared.add(marked);
      given = { ...given, [name]: this.marks.of(marked) };
    }
    return given;
  }

  private withImagesPlaced(message: Message): Message[] {
    const { role, content } = message;
    if (!hasImageTag(content) && !this.marks.areIn(content)) return [message];
    const found = splitAtTags(content).flatMap((piece) =>
      typeof piece === "string" ? this.marks.split(piece) : this.ofTag(piece),
    );
    const isApart = (piece: string | Marked): boolean =>
      role !== "user" && typeof piece !== "string" && this.declared.has(piece);
    const groups: { role: Message["role"]; pieces: Piece[] }[] = [];
    for (const piece of found) {
      const speaker = isApart(piece) ? "user" : role;
      if (groups.at(-1)?.role !== speaker) groups.push({ role: speaker, pieces: [] });
      // Some providers refuse a text part that is blank.
      if (typeof piece !== "string") groups.at(-1)?.pieces.push(this.held(piece));
      else if (piece.trim() !== "") groups.at(-1)?.pieces.push(piece);
    }
    return groups
      .filter(({ pieces }) => pieces.length > 0)
      .map((group) => ({ ...message, role: group.role, ...joinPieces(group.pieces) }));
  }

  private ofTag({ url, detail, contentType }: ImageTag): Marked[] {
    // The variable may hold a whole part.
    const parts = this.marks.split(url).filter((piece) => typeof piece !== "string");
    if (parts.length > 0) return parts;
    const [ending, sound, film] = SOUND_OR_FILM.exec(url) ?? [];
    let kind = ending ? ((sound && "audio") ?? (film && "video") ?? "file") : "image";
    if (contentType ?? /^data:\w/.test(url)) kind = kindOfFile(contentType, url);
    return [kind === "image" ? { url, ...(detail && { detail }) } : { unsent: kind }];
  }

  /** A path starts at the dataset's folder if the row holds all of it, and else at the prompt's. */
  private held(marked: Marked): LooseImage {
    if ("unsent" in marked) throw new Refusal({ message: unsent(marked.unsent), ofRow: true });
    if (marked[SOURCE]) return marked;
    const { variables, prompt } = this;
    const isRow = ROW_IMAGES in variables;
    const ofRow = isRow && holds(variables, marked.url);
    const ofPrompt =
      !ofRow &&
      [prompt.file, ...prompt.file.included].some(({ text }) => text.includes(marked.url));
    const mayRead = !isRow || ofPrompt || variables[ROW_IMAGES] !== undefined;
    try {
      const read = ofRow ? variables[ROW_IMAGES] : prompt.readImage;
      const image = holdImage(marked, mayRead ? read : undefined);
      if (ofPrompt && image[SOURCE]) image[SOURCE].ofPrompt = true;
      return image;
    } catch (error) {
      const offset = ofPrompt && marked.url !== "" ? prompt.file.text.indexOf(marked.url) : -1;
      const place = offset < 0 ? {} : prompt.file.placeOf(offset);
      throw new Refusal({ message: badImage(messageOf(error)), ...place });
    }
  }
}

function textsOf(rendered: Rendered): string[] {
  return "fault" in rendered ? [] : rendered.messages.map(({ content }) => content);
}

function holds(value: unknown, text: string): boolean {
  if (!Array.isArray(value) && !isObject(value)) return value === text;
  return Object.values(value).some((child) => holds(child, text));
}
