import { subscribe } from "node:diagnostics_channel";

/** V8's settings are no stable API, so they are left alone where they have not been tried. */
const NEWEST_NODE = 22;

const LONG_RUN_MS = 3000;

interface Setting {
  tuned: string;
  usual: string;
}

/** Optimising undici's HTTP parser takes longer than it saves, and the exit has to wait for it. */
const PLAIN_WEBASSEMBLY: Setting = {
  tuned: "--no-wasm-dynamic-tiering --no-wasm-tier-up",
  usual: "--wasm-dynamic-tiering --wasm-tier-up",
};

/** The heap would otherwise grow to four times what it holds before it is swept. */
const LEAN_HEAP: Setting = {
  tuned: "--heap-growing-percent=30",
  usual: "--heap-growing-percent=0",
};

/**
 * Suits V8 to a run, and gives the function that undoes it. Each setting waits until it is of
 * use, as Node's own modules load more slowly once one has changed.
 */
export function tuneV8(): () => void {
  const applied = new Set<Setting>();
  function apply(setting: Setting): void {
    if (!applied.has(setting)) setFlags(setting.tuned);
    applied.add(setting);
  }
  if (parseInt(process.versions.node) <= NEWEST_NODE) {
    subscribe("undici:client:beforeConnect", () => apply(PLAIN_WEBASSEMBLY));
    setTimeout(() => apply(LEAN_HEAP), LONG_RUN_MS).unref();
  }
  return () => applied.forEach(({ usual }) => setFlags(usual));
}

function setFlags(flags: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}
