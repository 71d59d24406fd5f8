import { messageOf, UserError } from "../core/errors";
import { isObject, type JsonObject } from "../core/json";

/** An item as a line of a dataset, so that it means the same in memory as in a file. */
export function itemLine(item: unknown, name: string): string {
  if (!isObject(item)) throw new UserError(`${name} must be an object, such as { input, output }.`);
  try {
    return JSON.stringify(item);
  } catch (error) {
    throw new UserError(`${name} must be plain data that JSON can hold: ${messageOf(error)}`);
  }
}

export function plainItem(item: unknown): JsonObject {
  if (isObject(item) && Object.values(item).every((value) => typeof value === "string"))
    return item;
  return JSON.parse(itemLine(item, "The item")) as JsonObject;
}
