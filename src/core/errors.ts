/** A mistake that the user can fix. Its message names the place and the cure. */
export class UserError extends Error {
  /** The library exports the class under this name. */
  override readonly name = "JudgeLensError";
}

/** One that stands on a line of a suite or a prompt, which an editor can open. */
export class FileMistake extends UserError {
  constructor(
    message: string,
    readonly place: { kind: "suite" | "prompt"; path: string; line: number },
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const hasCode = error instanceof Error && "code" in error;
  return hasCode && typeof error.code === "string" ? error.code : undefined;
}
