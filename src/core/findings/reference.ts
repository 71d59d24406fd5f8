export interface ReferenceFindings {
  mode: "reference";
  /** What the reference has and the answer lacks. */
  missing: string[];
  /** What the answer says and the reference does not bear out. */
  unsupported: string[];
}
