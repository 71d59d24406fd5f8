import type { FieldName, Mapping } from "./mapping";

const MOST_NAMES = 40;

/** Gathers the mappings of a dataset's rows into one. */
export class MappingTally {
  private readonly shapes = new Set<string>();
  private readonly sources = new Map<FieldName, Set<string>>();
  private readonly unused = new Set<string>();

  add({ shape, fields, unused }: Mapping): void {
    if (shape !== undefined) this.shapes.add(shape);
    for (const [field, source] of Object.entries(fields) as [FieldName, string][]) {
      const sources = this.sources.get(field) ?? new Set();
      this.sources.set(field, sources);
      if (sources.size < MOST_NAMES) sources.add(source);
    }
    for (const name of unused) if (this.unused.size < MOST_NAMES) this.unused.add(name);
  }

  total(): Mapping {
    const fields = [...this.sources].map(
      ([field, names]) => [field, [...names].join(" or ")] as const,
    );
    return {
      shape: this.shapes.size === 0 ? undefined : [...this.shapes].join(" and "),
      fields: Object.fromEntries(fields),
      unused: [...this.unused],
    };
  }
}
