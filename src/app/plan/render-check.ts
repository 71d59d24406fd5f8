import { basename } from "node:path";
import type { DatasetEntry, Row, RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import { type HeldImage, imagesIn, SOURCE } from "../../core/images/image";
import { asText } from "../../core/json";
import { judgesChats } from "../../core/judging/mode";
import { DEFAULT_MODE, type ModeName, MODES } from "../../core/modes/modes";
import { missing } from "../../core/prompts/rendering";
import { readingOf, type RenderFault, type Variable } from "../../core/prompts/template";
import { plural } from "../../core/runs/wording";
import { type Generation, generationFor } from "../../core/targets/generation";
import { withoutImageFields } from "../../core/targets/row-images";
import { toolsText } from "../../core/targets/row-tools";
import {
  followsNotice,
  isSystemPrompt,
  systemPromptNotice,
} from "../../core/targets/system-prompt";
import { RowUse } from "../../core/targets/row-use";
import { type Judging, UnsentParts } from "../../core/targets/unsent-parts";
import { toolsNotice } from "../../core/targets/tool-notices";
import { variablesOf } from "../../core/targets/variables";
import { isModel } from "../../core/targets/variant";
import { inTimeSlices } from "../../engine/time-slices";
import { ScriptCheck } from "./script-check";
import type { LoadedVariant } from "./variants";

/** The digest of a row's request, or what stops the run. A row that fails by itself has neither. */
type Result = string | RenderFault | undefined;

function resultOf(generation: Generation, row: Row, request = generation.request(row)): Result {
  if ("fault" in request) return request.fault.ofRow || row.fault ? undefined : request.fault;
  return digest(JSON.stringify(request.messages) + toolsText(generation.toolsOf?.(row)));
}

/** Renders every row while a run is planned, so that a missing variable is found before any call. */
export class RenderCheck {
  /** The references of the files that the prompt puts in, by path. No row's hash covers them. */
  readonly imageFiles = new Map<string, string>();
  private readonly generation: Generation;
  /** For a dataset in which some row has a field that the prompt uses. */
  private readonly usingRows: Generation;
  private readonly results = new Map<string, Result>();
  /** The rows of which the prompt uses no field, with what they give if it uses other rows'. */
  private readonly unused = new Map<string, Result>();
  private systemNotice: string | undefined;
  /** The rows that fill the same placeholders, where those depend on the row. */
  private readonly readings = new Map<string, { variables: Variable[]; ids: string[] }>();
  private readonly ofTools = new Set<string>();
  /** Absent for a program, which is given the whole row. */
  private readonly unsent: UnsentParts | undefined;
  /** Only where whole chats are played. The rest of this class then sees their first turns. */
  private readonly scripts: ScriptCheck | undefined;
  /** How many rows have their input follow the prompt. */
  private followed = 0;
  private usesRows = false;
  /** The fields that hold the outputs that are replaced. A transcript's is no such field. */
  private readonly replaced = new Set<string | undefined>();

  constructor(
    private readonly subject: LoadedVariant,
    private readonly mode: ModeName | undefined,
    judging: Judging & { maxTurns?: number } = {},
  ) {
    const { template, target } = subject;
    this.unsent = isModel(target) ? new UnsentParts(judging) : undefined;
    this.scripts =
      mode && judgesChats(MODES[mode]) ? new ScriptCheck(subject, judging.maxTurns) : undefined;
    this.generation = generationFor(subject, template, { mode });
    this.usingRows = generationFor(subject, template && { ...template, usesRows: true }, { mode });
  }

  /** The variant as it is to be run, once all rows have passed. */
  get variant(): LoadedVariant {
    const { subject, usesRows, scripts } = this;
    return {
      ...subject,
      template: subject.template && { ...subject.template, usesRows },
      ...(scripts && { chats: { mostTurns: scripts.mostTurns, simulated: scripts.simulated > 0 } }),
    };
  }

  private get requests(): string[] {
    return [...this.results].flatMap(([id, result]) => {
      const script = this.scripts?.results.get(id) ?? "";
      return typeof result === "string" && typeof script === "string" ? result + script : [];
    });
  }

  get fingerprint(): string {
    return digest(this.requests.toSorted().join());
  }

  /** The one field whose answers go unused, in rows that have no reference. */
  get goldColumn(): string | undefined {
    return this.replaced.size === 1 ? [...this.replaced][0] : undefined;
  }

  get notices(): string[] {
    const { prompt, notices: ofPrompt = [] } = this.subject;
    const notices = [...ofPrompt, ...this.ofTools, ...(this.scripts?.notices ?? [])];
    const { requests, usesRows, systemNotice } = this;
    const name = prompt && basename(prompt.path);
    if (!usesRows && systemNotice) notices.push(systemNotice);
    else if (name && this.followed > 0)
      notices.push(followsNotice(name, this.followed, this.scripts !== undefined));
    else if (name && requests.length > 1 && new Set(requests).size === 1) {
      notices.push(
        `Every row gives the same prompt. Check that the variables in ${name} are named as the dataset's fields.`,
      );
    }
    notices.push(...(this.unsent?.warnings(name, !usesRows) ?? []));
    if (this.replaced.size === 0) return notices;
    const { goldColumn } = this;
    const column = goldColumn && JSON.stringify(goldColumn);
    const ofMode = this.mode === DEFAULT_MODE.name ? " Set mode: reference too." : "";
    const cure = column
      ? `If ${column} holds the right answers, add fields: { reference: ${column} } to the suite.`
      : "To use those as references, add fields: { reference: NAME } to the suite.";
    return [...notices, `The target's outputs are judged, not the dataset's. ${cure}${ofMode}`];
  }

  /** Passes the rows on as the judge will see them. */
  async *from(entries: AsyncIterable<DatasetEntry>): AsyncGenerator<DatasetEntry> {
    for await (const read of inTimeSlices(entries)) {
      if (read.kind === "broken") {
        yield read;
        continue;
      }
      const entry = this.scripts?.opening(read) ?? read;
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
      this.results.set(entry.id, resultOf(this.generation, entry, request));
      this.noteFields(entry);
      const notice = tools && toolsNotice(entry, tools);
      if (notice) this.ofTools.add(notice);
      const { output, reference, test } = entry.content;
      if (output && (reference ?? test?.output) === undefined) {
        const { output: path = "" } = entry.mapping.fields;
        this.replaced.add(asText(entry.fields[path]) === output ? path : undefined);
      }
      const mapping = tools ? { ...entry.mapping, unused: tools.unused } : entry.mapping;
      const content = this.generation.awaiting(entry, sent);
      this.noteImages(entry, [...imagesIn(sent?.messages), ...imagesIn(content.input)]);
      const unused = withoutImageFields(mapping.unused, entry, content);
      yield { ...entry, mapping: { ...mapping, unused }, content };
    }
    if (this.usesRows) for (const [id, result] of this.unused) this.results.set(id, result);
    this.requireOneReading();
  }

  private noteFields(row: Row): void {
    const { template, prompt } = this.subject;
    if (template?.ofTest) {
      this.usesRows = true;
      return;
    }
    if (!template) return this.unsent?.add(new RowUse(row));
    const fields = variablesOf(row);
    const rendered = template.render(fields);
    if ("messages" in rendered) {
      const use = new RowUse(row, template, rendered.messages);
      if (use.leavesTurn) this.followed++;
      this.unsent?.add(use);
    }
    if (isSystemPrompt(template, fields)) {
      this.unused.set(row.id, resultOf(this.usingRows, row));
      if (row.content.input !== undefined) {
        this.systemNotice ??= systemPromptNotice(
          basename(prompt?.path ?? ""),
          template,
          fields,
          this.scripts !== undefined,
        );
      }
    } else this.usesRows = true;

    if (!template.readingFor) return;
    const { variables } = readingOf(template, fields);
    const key = JSON.stringify(variables);
    const reading = this.readings.get(key) ?? { variables, ids: [] };
    reading.ids.push(row.id);
    this.readings.set(key, reading);
  }

  /** A placeholder that one row fills must not reach the target as text with another. */
  private requireOneReading(): void {
    const readings = [...this.readings.values()];
    const all = readings.flatMap(({ variables }) => variables);
    for (const { variables, ids } of readings) {
      const lack = all.find(({ name }) => !variables.some((own) => own.name === name));
      if (!lack) continue;
      const fault = { ...lack, message: missing(lack.name, lack).message };
      for (const id of ids.filter((one) => !this.faultOf(one))) this.results.set(id, fault);
    }
  }

  private faultOf(id: string): RenderFault | undefined {
    const results = [this.scripts?.results.get(id), this.results.get(id)];
    return results.find((result) => typeof result === "object");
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
    const [first, ...others] = rows.filter(({ id }) => this.faultOf(id));
    const fault = first && this.faultOf(first.id);
    if (!fault) return;
    const more =
      others.length > 0 ? ` The same goes for ${plural(others.length, "other row")}.` : "";
    throw new UserError(
      `${this.placeOf(fault)}The row on line ${first.line} of ${dataset} ${fault.message}${more}`,
    );
  }
}
