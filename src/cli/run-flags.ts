import { type Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../core/errors";
import type { Suite } from "../core/suite/schema";
import { MODE_NAMES, type ModeName } from "../core/suite/settings";

export interface RunFlags {
  judge?: string;
  baseUrl?: string;
  mode?: ModeName;
  criteria?: string[];
  samples?: number;
  concurrency?: number;
  cache: boolean;
  store?: string;
  json?: boolean;
  yes?: boolean;
  confirmAbove: number;
  allowOrigin?: string[];
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function commaList(text: string, earlier: string[] = []): string[] {
  const items = text.split(",").map((item) => item.trim());
  return [...earlier, ...items.filter((item) => item !== "")];
}

export function addRunFlags(command: Command): Command {
  return command
    .option("--judge <model>", "PROVIDER:MODEL, such as openai:gpt-5-mini, or offline")
    .option("--base-url <url>", "the address of the judge's server, ending in /v1")
    .addOption(new Option("--mode <mode>", "how to judge (default: inferred)").choices(MODE_NAMES))
    .option("--criteria <names>", "what to score, such as correctness,tone", commaList)
    .option("--samples <n>", "how often to judge each row (default: 1)", wholeNumber)
    .option("--concurrency <n>", "the most calls in flight (default: 16)", wholeNumber)
    .option("--no-cache", "neither read nor write the reply cache")
    .option("--store <dir>", "where runs and the cache are kept (default: .judgelens)")
    .option("--json", "print one JSON document")
    .option("-y, --yes", "do not ask before a large run")
    .addOption(
      new Option("--confirm-above <calls>", "ask before more paid calls than this")
        .env("JUDGELENS_CONFIRM_ABOVE")
        .argParser(wholeNumber)
        .default(200),
    )
    .addOption(
      new Option(
        "--allow-origin <origins>",
        "let a suite send a key there: ORIGIN or VARIABLE=ORIGIN",
      )
        .env("JUDGELENS_ALLOWED_ORIGINS")
        .argParser(commaList),
    );
}

/** The flags that override the suite, held to the suite's own rules. */
export async function suiteOverrides(flags: RunFlags): Promise<Suite> {
  const { judge, baseUrl, mode, criteria, samples, concurrency } = flags;
  const { checkSuite } = await import("../core/suite/check-suite");
  const { suite, mistakes } = checkSuite({ judge, baseUrl, mode, criteria, samples, concurrency });
  if (suite) return suite;
  const lines = mistakes.map(({ path: [key], message }) => {
    const flag = String(key).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return `--${flag} ${message}`;
  });
  throw new UserError(lines.join("\n"));
}
