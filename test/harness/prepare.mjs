// npm runs this before it packs, after a plain install, and in a clone that it installs from git.
import { createRequire } from "node:module";

function hasBundler() {
  try {
    return Boolean(createRequire(import.meta.url).resolve("esbuild"));
  } catch {
    return false;
  }
}

// An install without the development packages has nothing to build with, and must still succeed.
if (hasBundler() || !["ci", "install"].includes(process.env.npm_command)) {
  process.argv[2] = "npm";
  await import("../../esbuild.mjs");
}
