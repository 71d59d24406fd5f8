import { InvalidArgumentError } from "commander";
import { type Budget, MEASURES } from "../core/spending/amounts";
import type { Price } from "../core/suite/settings";

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function decimal(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function commaList(text: string, earlier: string[] = []): string[] {
  const items = text.split(",").map((item) => item.trim());
  return [...earlier, ...items.filter((item) => item !== "")];
}

export function price(text: string): Price {
  const [input, output, ...more] = commaList(text).map(decimal);
  if (input !== undefined && output !== undefined && more.length === 0) return { input, output };
  throw new InvalidArgumentError("Write the input price and the output price, as in 0.25,2.");
}

export function budget(text: string, earlier: Budget = {}): Budget {
  const limits = { ...earlier };
  for (const item of commaList(text)) {
    const [name, value = ""] = item.split("=");
    const measure = MEASURES.find((known) => known === name);
    if (!measure) throw new InvalidArgumentError("Write calls=N, tokens=N or cost=DOLLARS.");
    limits[measure] = measure === "cost" ? decimal(value) : wholeNumber(value);
  }
  return limits;
}
