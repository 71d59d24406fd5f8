// What the panel's page needs to show failure modes. It gets counts, and asks for rows as it lists them.

export interface ShownCount {
  /** "12", or "about 1,200 (1,050 to 1,380)" */
  text: string;
  /** How many rows a click lists. */
  rows: number;
  exact: boolean;
  estimated: boolean;
}

export interface ShownMode extends ShownCount {
  id: string;
  name: string;
  definition: string;
  /** Of the failed rows. */
  share: number;
  isOther: boolean;
  /** Whether it can become a statement for the judge. */
  hasStatement: boolean;
}

export interface ShownFailures {
  headline: string;
  failed: number;
  /** Empty until the failures have been named. */
  modes: ShownMode[];
  named: boolean;
  /** Whether the writer has named any of them. */
  byWriter: boolean;
  unsorted?: { rows: number; text: string };
  edited: number;
  hasPrompt: boolean;
  /** A classifier's rows need their right class, so none can be generated. */
  takesTests: boolean;
}

export interface ShownFailureChanges {
  paired: number;
  modes: { id: string; name: string; definition: string; before: ShownCount; after: ShownCount }[];
  /** Says which run has rows to sort, if either has. */
  unsorted?: string;
}
