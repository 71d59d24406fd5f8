import { join } from "node:path";
import * as vscode from "vscode";
import {
  copyExample,
  copyExampleFiles,
  type Example,
  exampleFile,
  examplePath,
  EXAMPLES,
  FLAWED_PROMPT,
  LABELS_NOTICE,
  PROMPT_EXAMPLES,
} from "../app";
import { nameOf, revealLine } from "./documents";
import { showInfo } from "./messages";
import { completeStep } from "./walkthrough";

const COPIES_FOLDER = "judgelens-examples";

interface ExampleActions {
  evaluate(uri: vscode.Uri): Promise<void>;
}

/** Copies an example into the workspace and opens it. It is judged only if the user asks. */
export async function openExample(actions: ExampleActions): Promise<void> {
  const example = await pickExample();
  const parent = example && (await pickFolder());
  if (!example || !parent) return;

  const folder = join(parent.fsPath, COPIES_FOLDER);
  if ("file" in example) return openFlawedPrompt(folder);
  const { datasetPath, kept } = await copyExample(examplePath(example), folder, example.files);
  const dataset = vscode.Uri.file(datasetPath);
  await revealLine(dataset, 1, false);
  completeStep("example");

  const message = describeKept(kept) ?? `${nameOf(dataset)} and its suite are in ${COPIES_FOLDER}.`;
  showInfo(message, { Evaluate: () => actions.evaluate(dataset) });
}

async function openFlawedPrompt(folder: string): Promise<void> {
  const { file } = FLAWED_PROMPT;
  const kept = await copyExampleFiles([exampleFile(file)], folder);
  await revealLine(vscode.Uri.file(join(folder, file)), 1, false);
  completeStep("example");
  showInfo(
    describeKept(kept) ??
      `${file} is in ${COPIES_FOLDER}. Start with Generate tests, above its first line.`,
  );
}

function describeKept(kept: string[]): string | undefined {
  if (kept.length === 0) return undefined;
  return `Your changes to ${kept.join(" and ")} were kept. For a fresh copy, delete or rename yours.`;
}

async function pickExample(): Promise<Example | typeof FLAWED_PROMPT | undefined> {
  const items = [FLAWED_PROMPT, ...EXAMPLES, ...PROMPT_EXAMPLES].map((example) => ({
    label: example.name,
    description: "mode" in example ? `${example.about} · ${example.mode}` : example.about,
    example,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: "Open an Example",
    placeHolder: LABELS_NOTICE,
    matchOnDescription: true,
  });
  return picked?.example;
}

async function pickFolder(): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length > 0) {
    const placeHolder = "Choose a folder for the example";
    const folder =
      folders.length > 1
        ? await vscode.window.showWorkspaceFolderPick({ placeHolder })
        : folders[0];
    if (!folder || folder.uri.scheme === "file") return folder?.uri;
  }
  const picked = await vscode.window.showOpenDialog({
    title: "Choose a folder for the example",
    openLabel: "Copy Here",
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return picked?.[0];
}
