import { subscribe } from "node:diagnostics_channel";

/** V8's settings are no stable API, so they are left alone where they have not been tried. */
const NEWEST_NODE = 22;

/** A run that stays below these is left to go at full speed. */
const LARGE_RUN_BYTES = 170_000_000;
const HUGE_RUN_BYTES = 270_000_000;
const LOOK_EVERY_MS = 200;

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
  tuned: "--heap-growing-percent=25",
  usual: "--heap-growing-percent=0",
};

/** Gives memory back, and slows a run by a third. */
const SHRINKING_HEAP: Setting = {
  tuned: "--optimize-for-size",
  usual: "--no-optimize-for-size",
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
    setInterval(() => {
      const bytes = process.memoryUsage.rss();
      if (bytes > LARGE_RUN_BYTES) apply(LEAN_HEAP);
      if (bytes > HUGE_RUN_BYTES) apply(SHRINKING_HEAP);
    }, LOOK_EVERY_MS).unref();
  }
  return () => applied.forEach(({ usual }) => setFlags(usual));
}

function setFlags(flags: string): void {
  process.getBuiltinModule("node:v8").setFlagsFromString(flags);
}
