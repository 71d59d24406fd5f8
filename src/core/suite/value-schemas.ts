import * as z from "zod";

export const text = z.string("must be text").trim().min(1, "must not be empty");

export const yesOrNo = z.boolean("must be true or false");

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const message = `must be a whole number from ${min} to ${max}`;
  return z.int(message).min(min, message).max(max, message);
}
