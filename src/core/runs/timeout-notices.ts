import { plural } from "./wording";

const NOTICE = /^([\d,]+) calls? to (.+) timed out, and may be billed beyond the cost shown\.$/;

export function timeoutNotice(calls: number, model: string): string {
  return `${plural(calls, "call")} to ${model} timed out, and may be billed beyond the cost shown.`;
}

/** Each role of each run counts its own timeouts. This leaves one notice for each model, at the end. */
export function withTimeoutsSummed(notices: string[]): string[] {
  const counts = new Map<string, number>();
  const others: string[] = [];
  for (const notice of notices) {
    const [, calls, model] = NOTICE.exec(notice) ?? [];
    if (!calls || !model) others.push(notice);
    else counts.set(model, (counts.get(model) ?? 0) + Number(calls.replaceAll(",", "")));
  }
  return [...others, ...[...counts].map(([model, calls]) => timeoutNotice(calls, model))];
}
