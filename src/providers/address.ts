import { UserError } from "../core/errors";

/** A server's address, checked, and without a slash at the end. */
export function checkAddress(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UserError(
      "The judge's address must start with http:// or https://, as in http://localhost:8000/v1.",
    );
  }
  // Addresses are written to journals, so they must have no room for a secret.
  if (url.username !== "" || url.password !== "" || url.search !== "") {
    throw new UserError(
      `The address of ${url.origin} holds a login or a query. Remove it, and give any key as a key.`,
    );
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, "");
}
