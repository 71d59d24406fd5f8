import { once } from "node:events";
import { styleText } from "node:util";
import { inertInLog, inertJsonInLog, onOneLine } from "../../core/reports/log-text";

type Style = "bold" | "dim" | "red" | "green" | "yellow";

/** For row and model text. */
export function plain(text: string): string {
  return onOneLine(text);
}

export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Prints text, or a JSON document. No part of either is a command to a CI runner. */
export function print(text: string): void {
  const isJson = /^[{[]/.test(text);
  process.stdout.write(`${inertInLog(isJson ? inertJsonInLog(text) : text)}\n`);
}

/** Writes a piece of long JSON, and waits for a slow reader so that it does not pile up. */
export async function stream(text: string): Promise<void> {
  if (!process.stdout.write(inertJsonInLog(text))) await once(process.stdout, "drain");
}

/** Says something beside the result, on standard error. */
export function tell(text: string): void {
  process.stderr.write(`${inertInLog(text.split("\n").map(plain).join("\n"))}\n`);
}

const told = new Set<string>();

/** For what each of several runs would say alike. */
export function tellOnce(text: string): void {
  if (!told.has(text)) tell(text);
  told.add(text);
}

export function isInteractive(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

export async function confirm(question: string): Promise<boolean> {
  const { createInterface } = await import("node:readline/promises");
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await prompt.question(`${question} [y/N] `)).trim());
  } catch {
    // Ctrl+C or Ctrl+D, which leave the cursor on the question's line.
    tell("");
    return false;
  } finally {
    prompt.close();
  }
}

export function bar(share: number, width: number): string {
  const filled = Math.round(share * width);
  return "█".repeat(filled) + "░".repeat(width - filled);
}
