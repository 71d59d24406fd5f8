import { setMaxListeners } from "node:events";

/** Something that happens once. An `AbortSignal` would do, but is slow to make and to listen to. */
export class Latch {
  isSet = false;
  private signal: AbortSignal | undefined;
  private readonly listeners = new Set<() => void>();

  set(): void {
    if (this.isSet) return;
    this.isSet = true;
    for (const listener of this.listeners) listener();
    this.listeners.clear();
  }

  /** Gives the function that stops listening. A latch that is set already calls nobody. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** For those who need the real thing. */
  asSignal(): AbortSignal {
    if (this.signal) return this.signal;
    const controller = new AbortController();
    // Every call in flight may listen.
    setMaxListeners(0, controller.signal);
    if (this.isSet) controller.abort();
    else this.listen(() => controller.abort());
    this.signal = controller.signal;
    return this.signal;
  }
}
