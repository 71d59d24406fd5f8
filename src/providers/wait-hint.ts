import type { Fault } from "./fault";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const NUMBER = /^\d+(\.\d+)?$/;
const DURATION = /^(\d+(\.\d+)?(ms|[smhd]))+$/;
const DURATION_PART = /([\d.]+)(ms|[smhd])/g;
const IN_PROSE =
  /(?:try again|retry) (?:in|after) (\d[\d.smhd]*?)(?: ?(millisecond|second|minute|hour)s?)?(?![\w]|\.\d)/i;
const RESET_HEADER = /^(x|anthropic)-ratelimit-(.+-)?reset(-|$)/;

/** How many milliseconds the server asks us to wait, from its most exact hint. */
export function waitHint(fault: Fault): number | undefined {
  const milliseconds = header(fault, "retry-after-ms");
  if (NUMBER.test(milliseconds)) return Number(milliseconds);
  const asked = parseWait(header(fault, "retry-after")) ?? fromDetails(fault) ?? fromProse(fault);
  // Reset headers come with every response, and mean a wait only in a refusal.
  return asked ?? (fault.status === 429 ? fromResetHeaders(fault) : undefined);
}

function header({ headers }: Fault, name: string): string {
  return [headers[name]].flat()[0]?.trim() ?? "";
}

/** Reads bare seconds, a duration such as `6m0s`, or a date. */
function parseWait(hint: string): number | undefined {
  if (NUMBER.test(hint)) return Number(hint) * 1000;
  if (DURATION.test(hint)) {
    return [...hint.matchAll(DURATION_PART)].reduce(
      (sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0),
      0,
    );
  }
  // Date.parse accepts nearly anything, so a date must at least hold a time of day.
  const wait = /\d:\d\d/.test(hint) ? Date.parse(hint) - Date.now() : NaN;
  return wait >= 0 ? wait : undefined;
}

function fromDetails({ details }: Fault): number | undefined {
  const delay = details.map(({ retryDelay }) => retryDelay).find((one) => typeof one === "string");
  return delay === undefined ? undefined : parseWait(delay);
}

function fromProse({ message }: Fault): number | undefined {
  const [, amount = "", word = ""] = IN_PROSE.exec(message.toLowerCase()) ?? [];
  return parseWait(amount + (word === "millisecond" ? "ms" : word.charAt(0)));
}

/** The limits refill at very different times, so only the one that ran out counts. */
function fromResetHeaders(fault: Fault): number | undefined {
  const limits = Object.keys(fault.headers)
    .filter((name) => RESET_HEADER.test(name))
    .map((name) => ({
      waitMs: parseReset(header(fault, name)) ?? 0,
      exhausted: header(fault, name.replace("reset", "remaining")) === "0",
      countsTokens: name.includes("tokens"),
    }))
    .filter(({ waitMs }) => waitMs > 0);
  const exhausted = limits.filter((limit) => limit.exhausted);
  if (exhausted.length > 0) return Math.max(...exhausted.map(({ waitMs }) => waitMs));

  // Tokens run out before they reach zero: what is left is too little for this request.
  const tokens = limits.filter(({ countsTokens }) => countsTokens);
  const suspects = tokens.length > 0 && /token/i.test(fault.message) ? tokens : limits;
  return suspects.length > 0 ? Math.min(...suspects.map(({ waitMs }) => waitMs)) : undefined;
}

/** Some gateways give the moment of the reset, in seconds or milliseconds since 1970. */
function parseReset(hint: string): number | undefined {
  if (/^\d{13}$/.test(hint)) return Number(hint) - Date.now();
  return /^\d{10}$/.test(hint) ? Number(hint) * 1000 - Date.now() : parseWait(hint);
}
