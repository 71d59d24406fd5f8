import { closeSync, statSync } from "node:fs";
import { join } from "node:path";
import { append, openForAppend } from "./files";
import { serviceFolder } from "./service-files";

/** A file for each day and owner, which grows by a byte a call: no count is ever half written. */
export class CallCounts {
  private readonly folder: string;

  constructor(private readonly store: string) {
    this.folder = serviceFolder(store, "calls");
  }

  count(day: string, owner: string): number {
    return statSync(join(this.folder, day, owner), { throwIfNoEntry: false })?.size ?? 0;
  }

  add(day: string, owner: string): void {
    const path = join(this.folder, day, owner);
    const file = openForAppend(this.store, path);
    try {
      append(file, path, ".");
    } finally {
      closeSync(file);
    }
  }
}
