// All that a config may learn of the user's environment: an address, and the name of a key.

import type { Entry } from "./config";

/** Gives a variable of the user's environment. It is asked only for those named as addresses. */
export type Addresses = (name: string) => string | undefined;

const VARIABLE = String.raw`\{\{\s*env\.(\w+)\s*\}\}`;
const WHOLE_VARIABLE = new RegExp(`^${VARIABLE}$`);
/** Text before a variable, or in its host, could carry its value to another server. */
const LEADING_VARIABLE = new RegExp(`^${VARIABLE}(/[^{]*)?$`);

export function addressIn(entry: Entry, addresses: Addresses): string | undefined {
  const written = entry.text();
  if (!written) return undefined;
  const [, name, path = ""] = LEADING_VARIABLE.exec(written) ?? [];
  let address = written;
  if (name !== undefined) {
    const own = entry.config.root.at("env").at(name).text();
    const start = own ?? (/(URL|ENDPOINT|BASE)$/.test(name) ? addresses(name) : undefined);
    if (!start)
      throw entry.error(
        `${name} gives no address. Set a variable whose name ends in URL, or write the address here.`,
      );
    address = start + path;
  }
  const url = URL.canParse(address) && !address.includes("{{") ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.username + url.password === "") return address;
  throw entry.error(
    "This must be an address such as http://localhost:8000/v1, with no login. Only its start may be an {{env.NAME}}.",
  );
}

/** The variable that `{{env.NAME}}` names. A key that is written out is not used. */
export function keyVariableIn(entry: Entry): string | undefined {
  const text = entry.text();
  const [, name] = WHOLE_VARIABLE.exec(text ?? "") ?? [];
  if (text && !name) entry.notice(KEY_NOT_USED);
  return name;
}

export const KEY_NOT_USED =
  "A key that is written in the config is not used. If one is needed, put it in the environment or in .env.";
