/** Lets so many through in each turn of the event loop, and has the others wait in order. */
export class Turnstile {
  private passed = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly perTurn: number) {}

  pass(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      this.admit();
    });
  }

  private admit(): void {
    for (const resolve of this.waiting.splice(0, this.perTurn - this.passed)) {
      if (this.passed++ === 0) setImmediate(() => this.startTurn());
      resolve();
    }
  }

  private startTurn(): void {
    this.passed = 0;
    this.admit();
  }
}
