import { join } from "node:path";
import { createRequire } from "node:module";
import type * as esbuild from "esbuild";
import { scratchFolder } from "../harness/scratch";

const requireHere = createRequire(import.meta.url);

// Not imported, as esbuild cannot itself be bundled into a benchmark.
const { build }: typeof esbuild = requireHere("esbuild");

/** These read files of their own, so they stay where they are installed. */
const linkEditorDrivers: esbuild.Plugin = {
  name: "link-editor-drivers",
  setup({ onResolve }) {
    onResolve({ filter: /^(playwright-core|@vscode\/test-electron)$/ }, ({ path }) => ({
      path: requireHere.resolve(path),
      external: true,
    }));
  },
};

/** Bundles a file as the product is bundled: tsx adds work to every closure that it loads. */
export async function bundle(path: string): Promise<string> {
  const outfile = join(scratchFolder(), "bundle.cjs");
  await build({
    entryPoints: [path],
    outfile,
    bundle: true,
    minify: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    mainFields: ["module", "main"],
    plugins: [linkEditorDrivers],
    // CommonJS has no import.meta, from which the harness finds the project's root.
    define: { "import.meta.url": JSON.stringify(import.meta.url) },
  });
  return outfile;
}
