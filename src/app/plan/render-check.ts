import { basename } from "node:path";
import type { DatasetEntry, Row, RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import { type HeldImage, imagesIn, SOURCE } from "../../core/images/image";
import type { ModeName } from "../../core/modes/modes";
import type { RenderFault } from "../../core/prompts/template";
import { plural } from "../../core/runs/wording";
import { type Generation, generationFor } from "../../core/targets/generation";
import { toolsText } from "../../core/targets/row-tools";
import { toolsNotice } from "../../core/targets/tool-notices";
import { inTimeSlices } from "../../engine/time-slices";
import { withoutImageFields } from "../../core/targets/row-images";
import type { LoadedVariant } from "./variants";

/** Renders every row while a run is planned, so that a missing variable is found before any call. */
export class RenderCheck {
  /** The references of the files that the prompt puts in, by path. No row's hash covers them. */
  readonly imageFiles = new Map<string, string>();
  private readonly generation: Generation;
  private readonly requests: string[] = [];
  private readonly faults = new Map<string, RenderFault>();
  private readonly ofTools = new Set<string>();
  private replacesOutputs = false;

  constructor(
    private readonly subject: LoadedVariant,
    mode: ModeName | undefined,
  ) {
    this.generation = generationFor(subject, subject.template, { mode });
  }

  get fingerprint(): string {
    return digest(this.requests.toSorted().join());
  }

  get notices(): string[] {
    const { prompt, notices: ofPrompt = [] } = this.subject;
    const notices = [...ofPrompt, ...this.ofTools];
    // Defaults can hide that no field has the name of a variable.
    if (prompt && this.requests.length > 1 && new Set(this.requests).size === 1) {
      notices.push(
        `Every row gives the same prompt. Check that the variables in ${basename(prompt.path)} are named as the dataset's fields.`,
      );
    }
    if (!this.replacesOutputs) return notices;
    return [
      ...notices,
      "The target's outputs are judged, not the dataset's. " +
        "To use those as references, add fields: { reference: NAME } to the suite.",
    ];
  }

  /** Passes the rows on as the judge will see them. */
  async *from(entries: AsyncIterable<DatasetEntry>): AsyncGenerator<DatasetEntry> {
    for await (const entry of inTimeSlices(entries)) {
      if (entry.kind === "broken") {
        yield entry;
        continue;
      }
      const request = this.generation.request(entry);
      const tools = this.generation.toolsOf?.(entry);
      if ("fault" in request && request.fault.ofPrompt) {
        // Every other row might take as long to fail.
        const { fault } = request;
        throw new UserError(
          `${this.placeOf(fault)}${fault.message} It was being filled from the row on line ${entry.line}.`,
        );
      }
      const sent = "fault" in request ? undefined : request;
      if (sent) this.requests.push(digest(JSON.stringify(sent.messages) + toolsText(tools)));
      if ("fault" in request && !request.fault.ofRow && !entry.fault)
        this.faults.set(entry.id, request.fault);
      const notice = tools && toolsNotice(entry, tools);
      if (notice) this.ofTools.add(notice);
      const { output, reference } = entry.content;
      this.replacesOutputs ||= output !== undefined && reference === undefined;
      const mapping = tools ? { ...entry.mapping, unused: tools.unused } : entry.mapping;
      const content = this.generation.awaiting(entry, sent);
      this.noteImages(entry, [...imagesIn(sent?.messages), ...imagesIn(content.input)]);
      const unused = withoutImageFields(mapping.unused, entry, content);
      yield { ...entry, mapping: { ...mapping, unused }, content };
    }
  }

  private noteImages(row: Row, images: HeldImage[]): void {
    const own = imagesIn(row.content.input).map((image) => image[SOURCE]?.file);
    for (const { url, [SOURCE]: source } of images) {
      if (source?.file && !own.includes(source.file)) this.imageFiles.set(source.file, url);
    }
  }

  private placeOf({ line, column }: RenderFault): string {
    const { prompt } = this.subject;
    return prompt ? `${[basename(prompt.path), line, column].filter(Boolean).join(":")}: ` : "";
  }

  requireRendered(rows: RowPlace[], dataset: string): void {
    const [first, ...others] = rows.filter(({ id }) => this.faults.has(id));
    const fault = first && this.faults.get(first.id);
    if (!fault) return;
    const more =
      others.length > 0 ? ` The same goes for ${plural(others.length, "other row")}.` : "";
    throw new UserError(
      `${this.placeOf(fault)}The row on line ${first.line} of ${dataset} ${fault.message}${more}`,
    );
  }
}
