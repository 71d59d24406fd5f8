const DEFAULT_PORT = "11434";

/** The address that Ollama's own command would use, given the value of `OLLAMA_HOST`. */
export function ollamaAddress(variable = ""): string {
  const value = variable.replace(/^[\s"']+|[\s"']+$/g, "");
  if (value === "ollama.com") return "https://ollama.com";
  const [, scheme, authority = "", path = ""] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(value) ?? [];
  const bareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(authority);
  const [, host = "", port] =
    /^(.*?)(?::(\d+))?$/.exec(bareIpv6 ? `[${authority}]` : authority) ?? [];
  // With a scheme, a missing port is the scheme's own.
  const chosenPort = port ?? (scheme ? undefined : DEFAULT_PORT);
  return `${scheme ?? "http"}://${reachable(host)}${chosenPort ? `:${chosenPort}` : ""}${path}`;
}

/** The variable also tells the server where to listen, which may be everywhere. */
function reachable(host: string): string {
  if (host === "0.0.0.0") return "127.0.0.1";
  return host === "[::]" ? "[::1]" : host || "localhost";
}
