import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as vscode from "vscode";
import type { GatePlan } from "../../app";
import { codeFiles } from "../../core/checks/code";
import { digest } from "../../core/hash";
import { namesJudge } from "../../core/jury/members";
import { NO_JUDGE } from "../../core/models/model";
import type { Dataset } from "../datasets/dataset";
import { readAsEdited } from "../datasets/locate-files";
import { openDocument } from "../documents";
import { loadEngine } from "../load-engine";
import { rememberedJudge } from "../settings";

/** A larger file is known by its size and time alone, as reading it would hold up the editor. */
const MOST_BYTES_READ = 16_000_000;

/** Each reads on from "a change to". */
type Part =
  | "the rows"
  | "the prompt"
  | "the target's files"
  | "the suite"
  | "a script"
  | "the judge"
  | "the baseline"
  | "production's outputs";

/** What a gate went by, so that its result can read as stale once any of that has changed. */
export class GateBasis {
  private readonly tests: { part: Part; hasChanged: () => boolean | Promise<boolean> }[] = [];

  constructor(private readonly dataset: Dataset) {
    this.addFile("the rows", dataset.uri.fsPath);
  }

  /** Reads a prompt, or a file that one includes, and notes it. */
  readonly readText = (path: string): Promise<string | undefined> => {
    this.addFile("the prompt", path);
    return readAsEdited(path);
  };

  /** Notes the rest, as soon as the gate is planned. */
  async addPlan({ run, baselinePath }: GatePlan): Promise<void> {
    const { suitePathFor } = await loadEngine();
    const { link, uri } = this.dataset;
    const suitePath = (): string => link.suiteUri?.fsPath ?? suitePathFor(uri.fsPath);
    this.addValue("the suite", suitePath);
    this.addFile("the suite", suitePath());
    this.addFile("the baseline", baselinePath);
    const { code } = run;
    if (code)
      for (const file of codeFiles(code)) this.addFile("a script", resolve(code.folder, file));
    if (!namesJudge(link.suite) && run.settings.judge.model !== NO_JUDGE) {
      this.addValue("the judge", () => JSON.stringify(rememberedJudge()));
    }
    const outputs = link.suite?.gate?.tournament?.outputs;
    if (outputs !== undefined)
      this.addFile("production's outputs", resolve(dirname(suitePath()), outputs));
    const files = run.subject?.files;
    if (files) {
      this.tests.push({
        part: "the target's files",
        hasChanged: async () => (await files.changed()) !== undefined,
      });
    }
  }

  /** Empty again once the changes are undone. */
  async changed(): Promise<Part[]> {
    const parts = new Set<Part>();
    for (const { part, hasChanged } of this.tests) if (await hasChanged()) parts.add(part);
    return [...parts];
  }

  private addFile(part: Part, path: string): void {
    this.addValue(part, contentStamp(path));
  }

  private addValue(part: Part, read: () => string): void {
    const first = read();
    this.tests.push({ part, hasChanged: () => read() !== first });
  }
}

/** Gives a hash of the file as the user sees it, and reads the file only if it may have changed. */
function contentStamp(path: string): () => string {
  let known: { version: string; stamp: string } | undefined;
  return () => {
    const document = openDocument(vscode.Uri.file(path));
    const edited = document?.isDirty ? document : undefined;
    try {
      const { size, mtimeMs } = statSync(path);
      const version = `${size} ${mtimeMs} ${edited?.version}`;
      if (size > MOST_BYTES_READ) return version;
      if (known?.version !== version) {
        known = {
          version,
          stamp: digest(edited?.getText() ?? new TextDecoder().decode(readFileSync(path))),
        };
      }
      return known.stamp;
    } catch {
      return "unreadable";
    }
  };
}
