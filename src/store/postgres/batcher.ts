interface Batch<Item> {
  items: Item[];
  done: Promise<void>;
}

/** Does one batch at a time. What arrives meanwhile makes up the next. */
export class Batcher<Item> {
  private open: Batch<Item> | undefined;
  /** Settles when all that was added has been done. */
  idle: Promise<void> = Promise.resolve();

  /** `work` must not reject. */
  constructor(
    private readonly limit: number,
    private readonly work: (items: Item[]) => Promise<unknown>,
  ) {}

  add(item: Item): Promise<void> {
    if (!this.open || this.open.items.length >= this.limit) this.open = this.next();
    this.open.items.push(item);
    return this.open.done;
  }

  private next(): Batch<Item> {
    const items: Item[] = [];
    this.idle = this.idle.then(async () => {
      await new Promise(setImmediate);
      if (this.open?.items === items) this.open = undefined;
      await this.work(items);
    });
    return { items, done: this.idle };
  }
}
