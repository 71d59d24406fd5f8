import * as vscode from "vscode";
import { messageOf, UserError } from "../core/errors";
import { inertInNotification } from "./inert-text";

/** Buttons by their titles. */
export type Offers = Record<string, () => Thenable<unknown>>;

let log: vscode.LogOutputChannel | undefined;

export function logFailure(error: unknown): void {
  log ??= vscode.window.createOutputChannel("JudgeLens", { log: true });
  log.error(error instanceof Error ? error : messageOf(error));
}

export function showInfo(message: string, offers: Offers = {}): void {
  const text = inertInNotification(message);
  follow(vscode.window.showInformationMessage(text, ...Object.keys(offers)), offers);
}

export function showWarning(message: string, offers: Offers): void {
  const text = inertInNotification(message);
  follow(vscode.window.showWarningMessage(text, ...Object.keys(offers)), offers);
}

export function showError(message: string, offers: Offers = {}): void {
  const text = inertInNotification(message);
  follow(vscode.window.showErrorMessage(text, ...Object.keys(offers)), offers);
}

/** Asks in a modal dialog whether to do what the button says. */
export async function agrees(question: string, detail: string, button: string): Promise<boolean> {
  const answer = await vscode.window.showWarningMessage(question, { modal: true, detail }, button);
  return answer !== undefined;
}

/** Like `agrees`, but throws a `CancellationError` unless the user presses the button. */
export async function confirm(question: string, detail: string, button: string): Promise<void> {
  if (!(await agrees(question, detail, button))) throw new vscode.CancellationError();
}

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(action: () => Thenable<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (error instanceof vscode.CancellationError) return;
    if (error instanceof UserError) return showError(error.message);
    logFailure(error);
    showError(`JudgeLens failed: ${messageOf(error)}`, {
      "Show Log": () => Promise.resolve(log?.show()),
    });
  }
}

/** Registers a command whose failure the user is told of. */
export function command<Args extends unknown[]>(
  id: string,
  action: (...args: Args) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, (...args: Args) =>
    attempt(() => Promise.resolve(action(...args))),
  );
}

function follow(answer: Thenable<string | undefined>, offers: Offers): void {
  void attempt(async () => offers[(await answer) ?? ""]?.());
}
