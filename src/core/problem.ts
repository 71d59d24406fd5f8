/** Something wrong at a place in a file. Lines and columns count from 1. */
export interface Problem {
  line: number;
  column?: number;
  endLine?: number;
  /** The column just past the end. */
  endColumn?: number;
  severity: "error" | "warning" | "info";
  message: string;
}
