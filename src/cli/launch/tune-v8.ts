import { subscribe } from "node:diagnostics_channel";

/** V8's settings are no stable API, so they are left alone where they have not been tried. */
const NEWEST_NODE = 22;

const SETTINGS = [
  // Optimising undici's HTTP parser takes longer than it saves, and the exit has to wait for it.
  { tuned: "--no-wasm-dynamic-tiering", usual: "--wasm-dynamic-tiering" },
  { tuned: "--no-wasm-tier-up", usual: "--wasm-tier-up" },
];

/**
 * Suits V8 to the command, and gives the function that undoes it. It waits for the first
 * connection, as Node's own modules load more slowly once a setting has changed.
 */
export function tuneV8(): () => void {
  let applied: "tuned" | "usual" = "usual";
  function apply(which: typeof applied): void {
    if (which === applied) return;
    applied = which;
    const { setFlagsFromString } = process.getBuiltinModule("node:v8");
    for (const setting of SETTINGS) setFlagsFromString(setting[which]);
  }
  if (parseInt(process.versions.node) <= NEWEST_NODE) {
    subscribe("undici:client:beforeConnect", () => apply("tuned"));
  }
  return () => apply("usual");
}
