import { UserError } from "../errors";
import type { Ambiguity } from "./mapping";

/** A dataset that cannot be judged until the user says which field is which. */
export class AmbiguousFields extends UserError {
  constructor(
    message: string,
    readonly ambiguity: Ambiguity,
  ) {
    super(message);
  }
}
