import type { JsonObject } from "../../json";
import type { FieldMap, FieldName } from "../mapping";
import { matchedName } from "./reading/names";

/** A value, and the name or path under which the row has it. */
export interface Found {
  path: string;
  value: unknown;
}

interface Claim extends Found {
  /** The shape leaves no doubt, whatever other names the row has for this field. */
  settled?: boolean;
}

export type Claims = Partial<Record<FieldName, Claim>>;

/** A known layout of rows. It claims only the fields that their names alone would not give. */
export interface Shape {
  name: string;
  /** Such a row has at least one of these names. */
  signs: string[];
  /** What the author should know about how such rows are read. */
  notice?: string;
  /** Undefined for a row of another kind. Takes the names that it has read. */
  read(row: RowView): Claims | undefined;
  /** Why a value cannot serve as this field, where the shape gives it a meaning of its own. */
  problemWith?(field: FieldName, found: Found): string | undefined;
}

/** A row's fields by name, in any case and spacing. A field that is null is there too. */
export class RowView {
  /** Fields that stand deeper in the row, and are known by their names like those at the top. */
  readonly lifted: (Found & { name: string })[] = [];
  readonly taken = new Set<string>();
  /** What the row asks for that will not be done. */
  readonly warnings: string[] = [];
  /** How the row was read, where its author may expect otherwise. */
  readonly notices: string[] = [];
  /** Why the row cannot be judged, as when it records a call that failed. */
  problem?: string;
  /** See `Row`. */
  variables?: JsonObject;
  /** The first warning that leaves it with no true score. */
  unrunnable: string | undefined;
  private readonly keys = new Map<string, string>();

  constructor(
    readonly fields: JsonObject,
    readonly map: FieldMap,
  ) {
    for (const key of Object.keys(fields)) this.keys.set(matchedName(key), key);
  }

  /** The first of these names that the row has. */
  find(...names: string[]): Found | undefined {
    for (const name of names) {
      const key = this.keys.get(matchedName(name));
      if (key === undefined) continue;
      const path = Object.hasOwn(this.fields, name) ? name : key;
      return { path, value: this.fields[path] };
    }
    return undefined;
  }

  /** Like `find`, among the names that nothing has taken. */
  free(...names: string[]): Found | undefined {
    for (const name of names) {
      const found = this.find(name);
      if (found && !this.taken.has(found.path)) return found;
    }
    return undefined;
  }

  /** The fields whose names, as they are matched, fit a pattern. */
  matching(pattern: RegExp): Found[] {
    return [...this.keys]
      .filter(([name]) => pattern.test(name))
      .map(([, path]) => ({ path, value: this.fields[path] }));
  }

  take(path: string): void {
    this.taken.add(path);
  }

  /** Lets the members of an object be known by their own names. */
  lift(parent: string, members: JsonObject): void {
    this.take(parent);
    for (const [name, value] of Object.entries(members)) {
      this.lifted.push({ name, path: `${parent}.${name}`, value });
    }
  }

  /** Keeps a field from the shapes that follow. */
  hide(name: string): void {
    this.keys.delete(matchedName(name));
  }

  /** Takes a field whose meaning the shape settles. */
  settle(found: Found, value = found.value): Claim {
    this.take(found.path);
    return { path: found.path, value, settled: true };
  }
}
