import { createServer, type AddressInfo } from "node:net";

const NEEDED =
  /^(PATH|PATHEXT|HOME|USER|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|TMPDIR|TE?MP|LANG|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR)$/i;

/** Hangs up on everyone, so that no test finds an Ollama that runs on this machine. */
const noOllama = createServer((socket) => socket.destroy())
  .listen(0, "127.0.0.1")
  .unref();

/** Only what a program needs to start, so that no provider key, proxy or model reaches a test. */
export function cleanEnvironment(): Record<string, string> {
  const address = noOllama.address() as AddressInfo | null;
  if (!address) throw new Error("Start programs from a test or after an await, not on loading.");
  const kept: Record<string, string> = { OLLAMA_HOST: `127.0.0.1:${address.port}` };
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && NEEDED.test(name)) kept[name] = value;
  }
  return kept;
}
