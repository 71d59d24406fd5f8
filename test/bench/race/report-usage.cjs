/* eslint-disable @typescript-eslint/no-require-imports -- node --require takes CommonJS */
// Loaded ahead of every timed program, to report its CPU time and peak memory.
if (require("node:worker_threads").isMainThread && process.env.USAGE_FILE) {
  const { USAGE_FILE } = process.env;
  process.on("exit", () => {
    require("node:fs").writeFileSync(USAGE_FILE, JSON.stringify(process.resourceUsage()));
  });
}
