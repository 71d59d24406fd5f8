import { UserError } from "../../core/errors";

const EXAMPLE = "postgres://USER@HOST:5432/DATABASE";
const TLS_MODES = ["disable", "prefer", "require", "verify-ca", "verify-full"];

/** Whether `--store` names something other than a folder. One letter is a Windows drive. */
export function isAddress(store: string): boolean {
  return /^\s*([a-z][\w+.:-]+:\/\/|postgres(ql)?:)/i.test(store);
}

/** Where a team's database is. Printing or serialising it never shows the password. */
export class DatabaseAddress {
  /** The address without its password, for messages. */
  readonly label: string;
  readonly #url: URL;
  readonly #findPassword: (() => Promise<string | undefined>) | undefined;

  /** `findPassword` serves an address without one. PGPASSWORD comes last. */
  constructor(text: string, findPassword?: () => Promise<string | undefined>) {
    const url = parse(text.trim());
    this.label = labelOf(url);
    this.#url = url;
    this.#findPassword = findPassword;
  }

  /** Holds the password: give it to the driver alone. */
  async connectionString(): Promise<string> {
    const url = new URL(this.#url);
    const password =
      url.searchParams.get("password") ?? (decoded(url.password) || (await this.#findPassword?.()));
    url.searchParams.delete("password");
    url.password = encodeURIComponent(password ?? "");
    // So that sslmode means what it does to psql.
    url.searchParams.set("uselibpqcompat", "true");
    return url.href;
  }

  equals(other: DatabaseAddress): boolean {
    return this === other || (#url in other && this.#url.href === other.#url.href);
  }
}

/** No message quotes the text, as a password in it could not be told from the rest. */
function parse(text: string): URL {
  const url = /^postgres(ql)?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  // A bare /, ? or # in a password ends the host early, and leaves the @ behind it.
  const isSplit = url && (url.hash !== "" || url.pathname.includes("@") || hasStrayAt(url));
  if (!url || isSplit || !(url.host || url.searchParams.has("host"))) {
    throw new UserError(
      `The store's address cannot be read. Write it as ${EXAMPLE}. ` +
        "Percent-encode a password in it, or give the password in PGPASSWORD.",
    );
  }
  const names = [...url.searchParams.keys()];
  if (new Set(names).size < names.length) {
    throw new UserError("The store's address gives an option twice. Give each once.");
  }
  if (!TLS_MODES.includes(url.searchParams.get("sslmode") ?? "disable")) {
    throw new UserError(`In the store's address, sslmode must be one of ${TLS_MODES.join(", ")}.`);
  }
  return url;
}

function hasStrayAt({ searchParams, username }: URL): boolean {
  return [...searchParams].some(
    ([name, value]) =>
      name.includes("@") || (!username && value.includes("@") && !/^(user|password)$/.test(name)),
  );
}

/** With every option that changes where a password goes, or how safely. */
function labelOf({ username, host, pathname, searchParams }: URL): string {
  const shown = [...searchParams].filter(([name]) => /^(host|port|user|sslmode)$/.test(name));
  const options = shown.length > 0 ? `?${new URLSearchParams(shown).toString()}` : "";
  return `postgres://${username && `${username}@`}${host}${pathname}${options}`;
}

function decoded(password: string): string {
  try {
    return decodeURIComponent(password);
  } catch {
    return password;
  }
}
