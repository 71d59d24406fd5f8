import { codeOf, messageOf } from "../core/errors";
import { CallError } from "../core/models/call-error";

const THIS_MACHINE = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const NO_CONNECTION =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
/** undici gives the proxy's status in its message alone. */
const REFUSAL = /^Proxy (?:response|Authentication Required) \((\d+)\)/;

/** The variable that names the proxy for a URL. `NO_PROXY` may yet exempt its host. */
export function proxyVariableFor({ protocol, hostname }: URL): string | undefined {
  if (THIS_MACHINE.test(hostname)) return undefined;
  const secure = protocol === "https:" ? ["https_proxy", "HTTPS_PROXY"] : [];
  return [...secure, "http_proxy", "HTTP_PROXY"].find((name) => process.env[name]?.trim());
}

/** No message quotes it, as it may hold a password. */
export function proxyAddress(variable: string): string {
  const value = process.env[variable]?.trim() ?? "";
  const address = value.includes("://") ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  const message = `${variable} is not the address of an HTTP proxy. Write it as http://HOST:PORT.`;
  throw new CallError("proxy", "stop-run", message);
}

/** Names the proxy where it may be at fault, and leaves any other error as it is. */
export function blameProxy(error: unknown, variable: string, { hostname }: URL): unknown {
  const cure = `Check ${variable}, or whether ${hostname} belongs in NO_PROXY.`;
  const status = Number(REFUSAL.exec(messageOf(error))?.[1]);
  if (status === 407) {
    const message = `The proxy wants a login (HTTP 407). Write ${variable} as http://USER:PASSWORD@HOST:PORT.`;
    return new CallError("proxy", "stop-run", message);
  }
  if (status > 0) {
    const message = `The proxy did not connect to ${hostname} (HTTP ${status}). ${cure}`;
    const remedy = status < 500 ? "stop-run" : "retry";
    return new CallError("proxy", remedy, message, { stopsRunIfLasting: true });
  }
  const code = codeOf(error) ?? "";
  if (!NO_CONNECTION.test(code)) return error;
  const message = `Cannot reach ${hostname} or its proxy (${code}). ${cure}`;
  return new CallError("unreachable", "retry", message, { stopsRunIfLasting: true });
}
