import { debounced } from "../timing";

/** The editor waits longer on a slow machine. After this long, a new refresh no longer waits for it. */
const LONGEST_WAIT_MS = 4000;
const REMINDER_MS = 1500;

/** Gets the editor to ask for the lenses again. */
export class LensRefresh {
  private announcedAt = -Infinity;
  /** The editor drops a refresh when the focus leaves its text, as for a notification's button. */
  private readonly reminder = debounced(() => {
    if (this.askedAt() < this.announcedAt) this.tellEditor();
  }, REMINDER_MS);

  constructor(
    private readonly askedAt: () => number,
    private readonly tellEditor: () => void,
  ) {}

  /** Refuses while the editor has yet to ask, or a long run would keep it from ever doing so. */
  announce(): boolean {
    const now = performance.now();
    if (this.askedAt() < this.announcedAt && now < this.announcedAt + LONGEST_WAIT_MS) return false;
    this.announcedAt = now;
    this.tellEditor();
    this.reminder.request();
    return true;
  }

  /** Call when the editor is known to have dropped the last refresh. */
  startOver(): void {
    this.announcedAt = -Infinity;
  }

  dispose(): void {
    this.reminder.dispose();
  }
}
