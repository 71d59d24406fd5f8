import { statSync } from "node:fs";
import * as vscode from "vscode";
import { PromptRows } from "../../app";
import { type SourceKeys, withSourceKeys } from "../../core/datasets/mapping";
import { UserError } from "../../core/errors";
import { isOwnPrompt } from "../../core/prompts/prompt-format";
import type { Suite } from "../../core/suite/schema";
import { snapshotOf } from "../datasets/snapshot";
import { isSameUri, openDocument, watchFiles } from "../documents";
import type { PromptSuites } from "../prompts/prompt-suites";

/** A dataset that fills a prompt, with its suite's names for the fields. */
export interface DatasetUse extends SourceKeys {
  uri: vscode.Uri;
  suite?: Suite;
  suiteUri?: vscode.Uri;
}

interface Reading {
  uri: vscode.Uri;
  version: string;
  rows: Promise<PromptRows | UserError>;
  stop(): void;
}

/** The datasets of the open prompts. Each is read again only when it has changed. */
export class PromptDatasets implements vscode.Disposable {
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly suites: PromptSuites,
    private readonly onChange: () => void,
  ) {}

  async of(prompt: vscode.TextDocument): Promise<DatasetUse[]> {
    const suites = await this.suites.using(prompt.uri);
    if (suites.length === 0 && holdsItsRows(prompt)) return [{ uri: prompt.uri }];
    const uses = suites.map(({ dataset, suite, suiteUri }) =>
      withSourceKeys({ uri: dataset, suite, suiteUri }, suite),
    );
    return [...new Map(uses.map((use) => [keyOf(use), use])).values()];
  }

  /** The rows, or why they cannot be read. */
  async rows(use: DatasetUse): Promise<PromptRows | UserError> {
    const key = keyOf(use);
    let reading = this.readings.get(key);
    if (reading?.version !== versionOf(use.uri)) {
      reading?.stop();
      reading = this.read(use);
      this.readings.set(key, reading);
    }
    const rows = await reading.rows;
    // A reading that was stopped holds only some of the rows.
    return this.readings.get(key) === reading ? rows : this.rows(use);
  }

  has(uri: vscode.Uri): boolean {
    return [...this.readings.values()].some((reading) => isSameUri(reading.uri, uri));
  }

  keepOnly(uses: DatasetUse[]): void {
    const kept = new Set(uses.map(keyOf));
    for (const [key, reading] of this.readings) {
      if (kept.has(key)) continue;
      reading.stop();
      this.readings.delete(key);
    }
  }

  dispose(): void {
    this.keepOnly([]);
  }

  private read(use: DatasetUse): Reading {
    const { uri } = use;
    const stopping = new AbortController();
    const folder = new vscode.RelativePattern(vscode.Uri.joinPath(uri, ".."), "*");
    const watcher = watchFiles(folder, (changed) => isSameUri(changed, uri) && this.onChange());
    return {
      uri,
      version: versionOf(uri),
      rows: readRows(use, stopping.signal),
      stop() {
        stopping.abort();
        watcher.dispose();
      },
    };
  }
}

async function readRows(
  { uri, ...keys }: DatasetUse,
  signal: AbortSignal,
): Promise<PromptRows | UserError> {
  if (versionOf(uri) === "") {
    const path = vscode.workspace.asRelativePath(uri);
    return new UserError(`There is no dataset ${path}. Create it, or name another in the suite.`);
  }
  try {
    const { source } = await snapshotOf(uri);
    return await PromptRows.read(withSourceKeys(source, keys), signal);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

function holdsItsRows(prompt: vscode.TextDocument): boolean {
  return isOwnPrompt(prompt.uri.path, prompt.getText());
}

function keyOf({ uri, fields, sheet }: DatasetUse): string {
  return JSON.stringify([uri.toString(), fields, sheet]);
}

/** Empty for a file that is neither open nor on disk. */
function versionOf(uri: vscode.Uri): string {
  const file = statSync(uri.fsPath, { throwIfNoEntry: false });
  return [openDocument(uri)?.version, file?.mtimeMs, file?.size].filter(Boolean).join();
}
