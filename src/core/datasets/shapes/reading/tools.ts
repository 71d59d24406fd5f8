import type { Tool } from "../../row";
import { listOf } from "./values";

export function readTools(value: unknown): Tool[] {
  return listOf(value).flatMap((name) => (typeof name === "string" ? [{ name }] : []));
}
