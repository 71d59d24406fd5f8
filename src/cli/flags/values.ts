import { InvalidArgumentError } from "commander";
import type { Share } from "../../app";
import type { Shard } from "../../core/datasets/shard";
import type { Scale } from "../../core/scale";
import { type BudgetLimits, MEASURES } from "../../core/spending/amounts";
import type { OwnPrice } from "../../core/suite/settings";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function countFromOne(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError("It must be at least 1.");
  return Number(text);
}

/** GitHub's matrix takes no more. */
const MOST_SHARDS = 256;

export function shard(text: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InvalidArgumentError(
    `Write I/N, as in 2/3, with I from 1 to N, and N at most ${MOST_SHARDS}.`,
  );
}

export function decimal(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function commaList(text: string, earlier: string[] = []): string[] {
  const items = text.split(",").map((item) => item.trim());
  return [...earlier, ...items.filter((item) => item !== "")];
}

/** An empty list, as from an unset variable in a script, must not choose every row. */
export function tagList(text: string, earlier: string[] = []): string[] {
  if (commaList(text).length === 0) throw new InvalidArgumentError("Name at least one tag.");
  return commaList(text, earlier);
}

export function shares(text: string): Share[] {
  const parts = commaList(text).map((item) => {
    const [, name, share] = /^([\w-]+)=(.+)$/.exec(item) ?? [];
    if (name && share && decimal(share) > 0) return { name, share: decimal(share) };
    throw new InvalidArgumentError("Write NAME=SHARE for each part, as in train=0.8,test=0.2.");
  });
  if (new Set(parts.map(({ name }) => name.toLowerCase())).size < parts.length) {
    throw new InvalidArgumentError("Give each part its own name.");
  }
  // Thirds may be written as 0.33.
  if (Math.abs(parts.reduce((sum, { share }) => sum + share, 0) - 1) > 0.011) {
    throw new InvalidArgumentError("The shares must add up to 1.");
  }
  return parts;
}

export function price(text: string): OwnPrice {
  const [input, output, ...more] = commaList(text).map(decimal);
  if (input !== undefined && output !== undefined && more.length === 0) return { input, output };
  throw new InvalidArgumentError("Write the input price and the output price, as in 0.25,2.");
}

export function scale(text: string): Scale | "binary" {
  if (text === "binary") return text;
  const [, min, max] = /^(-?\d*\.?\d+), ?(-?\d*\.?\d+)$/.exec(text) ?? [];
  if (min && max) return { min: Number(min), max: Number(max) };
  throw new InvalidArgumentError("Write binary, or the worst and the best score, as in 1,5.");
}

export function budget(text: string, earlier: BudgetLimits = {}): BudgetLimits {
  const limits = { ...earlier };
  for (const item of commaList(text)) {
    const [name, value = ""] = item.split("=");
    const measure = MEASURES.find((known) => known === name);
    if (!measure) throw new InvalidArgumentError("Write calls=N, tokens=N or cost=DOLLARS.");
    limits[measure] = measure === "cost" ? decimal(value) : wholeNumber(value);
  }
  return limits;
}

/** For a flag that can be repeated. */
export function another(value: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), value];
}
