/** A list is null when the judge gave none, or the row has no reference. Empty means none found. */
export interface ReferenceFindings {
  mode: "reference";
  /** What the reference has and the answer lacks. */
  missing: string[] | null;
  /** What the answer says and the reference does not bear out. */
  unsupported: string[] | null;
}
