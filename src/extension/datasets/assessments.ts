import type { RunView } from "../../app";
import type { Standing } from "../../core/compare/standing";
import type { NextStep } from "../../core/compare/wording";
import type { RunOverview } from "../../core/runs/view";

export interface Assessed {
  standing?: Standing;
  step?: NextStep;
}

interface Entry {
  assessed: Assessed;
  /** A view makes a new overview whenever it changes. */
  overview?: RunOverview;
  removed?: string;
  era?: number;
  reading?: boolean;
}

/** How each of a dataset's runs stands against its base. Each result belongs to its own run. */
export class Assessments {
  private readonly entries = new WeakMap<RunView, Entry>();
  private era = 0;

  constructor(
    private readonly assessNow: (view: RunView) => Promise<Assessed>,
    private readonly onChange: () => void,
  ) {}

  /** What is known now. If that is out of date, a change is reported once it no longer is. */
  of(view: RunView, present: RunView): Assessed {
    const overview = view.overview();
    // A figure that is read again at every row would sooner or later show a change by chance.
    if (overview.state === "running") return {};
    const entry = this.entries.get(view) ?? { assessed: {} };
    this.entries.set(view, entry);
    // Other edits do not move the verdict, and it is too slow to read the base again for each.
    const removed = [...present.removed].join();
    const isKnown =
      entry.overview === overview && entry.removed === removed && entry.era === this.era;
    if (!entry.reading && !isKnown) {
      Object.assign(entry, { overview, removed, era: this.era, reading: true });
      void this.assess(present, entry);
    }
    return entry.assessed;
  }

  /** Call when runs or pins may have changed. */
  expire(): void {
    this.era++;
  }

  private async assess(view: RunView, entry: Entry): Promise<void> {
    entry.assessed = await this.assessNow(view);
    entry.reading = false;
    this.onChange();
  }
}
