import type { JsonObject } from "../../../json";
import { spend } from "../limits";
import { GLOBALS } from "./globals";
import { fromJson, type Value } from "./values";

/** The names that one part of a template sees. The outermost holds the row. */
export class Scope {
  readonly names = new Map<string, Value>();

  constructor(private readonly outer?: Scope) {}

  get(name: string): Value | undefined {
    const value = this.names.get(name);
    if (value !== undefined) return value;
    return this.outer ? this.outer.get(name) : GLOBALS.get(name);
  }

  /** The names as they are now, whatever is set later. */
  snapshot(): Scope {
    if (!this.outer) return this;
    spend(this.names.size + 1);
    const copy = new Scope(this.outer.snapshot());
    for (const [name, value] of this.names) copy.names.set(name, value);
    return copy;
  }

  /** Whether the template itself gave this name its value. */
  isLocal(name: string): boolean {
    return this.outer !== undefined && (this.names.has(name) || this.outer.isLocal(name));
  }
}

/** Converts only the fields that are used. */
export class RowScope extends Scope {
  constructor(private readonly row: JsonObject) {
    super();
  }

  override get(name: string): Value | undefined {
    if (!this.names.has(name) && Object.hasOwn(this.row, name) && this.row[name] !== undefined)
      this.names.set(name, fromJson(this.row[name]));
    return super.get(name);
  }
}
