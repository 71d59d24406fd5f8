import { codeOf, messageOf, UserError } from "../../core/errors";
import { hidePasswords } from "../../core/passwords";

/** The database failed. `lasting` means that waiting will not help: someone has to fix it. */
export class DatabaseFailure extends UserError {
  constructor(
    message: string,
    readonly lasting: boolean,
  ) {
    super(message);
  }
}

/** Matched against the code and the message, as a pooler gives one code for everything. */
const CURES: [RegExp, string][] = [
  [
    /^28|authentication failed|needs a password|SASL|no such user/,
    "Check the user, the password and sslmode.",
  ],
  [/^3D000|no such database/, "Create the database, or correct its name."],
  [
    /^42501.*(judgelens_queue|owner of table job\b)/,
    "Connect services and workers as the user that owns the schema judgelens_queue.",
  ],
  [/^42501/, "Grant this user the rights to the schema judgelens."],
  [/certificate|support SSL|sslmode|^ENOENT.* open /i, "Check sslmode and sslrootcert."],
];

/** The driver's own error is dropped, as it may hold the connection and its password. */
export function failureOf(error: unknown, label: string): UserError {
  if (error instanceof UserError) return error;
  const code = codeOf(error) ?? "";
  const said = hidePasswords(messageOf(error) || code);
  const reason = said.includes("password must be") ? "it needs a password" : said;
  const cure = CURES.find(([sign]) => sign.test(`${code} ${reason}`))?.[1];
  return cure
    ? new DatabaseFailure(`The team store ${label} cannot be used (${reason}). ${cure}`, true)
    : new DatabaseFailure(`The team store ${label} is not available (${reason}).`, false);
}
