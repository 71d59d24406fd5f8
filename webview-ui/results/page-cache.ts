import type { ListedRow, RowPage } from "../../src/protocol/messages";

export const PAGE_ROWS = 100;
export const MAX_PAGES = 10;

type FetchPage = (offset: number, limit: number) => Promise<RowPage>;

function pageOf(index: number): number {
  return Math.floor(index / PAGE_ROWS);
}

/**
 * The rows of one query, pulled a page at a time as they come into sight. One request is out at
 * a time, so neither fast scrolling nor a live run can pile up work in the host.
 */
export class PageCache {
  /** Undefined until the first page has come. */
  total: number | undefined;
  failure: unknown;
  private readonly pages = new Map<number, { rows: ListedRow[]; age: number }>();
  private age = 0;
  private wanted = [0];
  private loading = false;

  constructor(
    private readonly fetchPage: FetchPage,
    private readonly onChange: () => void,
  ) {}

  at(index: number): ListedRow | undefined {
    return this.pages.get(pageOf(index))?.rows[index % PAGE_ROWS];
  }

  isFresh(index: number): boolean {
    return this.pages.get(pageOf(index))?.age === this.age;
  }

  /** Loads the rows from `first` to `last`, unless they are loaded. */
  want(first: number, last: number): void {
    const length = pageOf(last) - pageOf(first) + 1;
    this.wanted = Array.from({ length }, (_, step) => pageOf(first) + step);
    void this.load();
  }

  /** Old rows stay on show until the new ones come, so a live list does not flicker. */
  expire(): void {
    this.age += 1;
    this.failure = undefined;
    void this.load();
  }

  private async load(): Promise<void> {
    const page = this.oldestWantedPage();
    if (page === undefined || this.loading || this.failure !== undefined) return;
    this.loading = true;
    try {
      const { age } = this;
      const { total, rows } = await this.fetchPage(page * PAGE_ROWS, PAGE_ROWS);
      this.total = total;
      this.pages.delete(page);
      this.pages.set(page, { rows, age });
      this.evict();
    } catch (error) {
      this.failure = error;
    }
    this.loading = false;
    this.onChange();
    await this.load();
  }

  private oldestWantedPage(): number | undefined {
    const ageOf = (page: number): number => this.pages.get(page)?.age ?? -1;
    const expired = this.wanted.filter((page) => ageOf(page) < this.age);
    return expired.sort((one, other) => ageOf(one) - ageOf(other))[0];
  }

  private evict(): void {
    for (const page of this.pages.keys()) {
      if (this.pages.size > MAX_PAGES && !this.wanted.includes(page)) this.pages.delete(page);
    }
  }
}
