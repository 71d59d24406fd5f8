import { rmSync } from "node:fs";
import { build } from "esbuild";

const node = { platform: "node", format: "cjs", target: "node20" };

const bundles = {
  cli: {
    ...node,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.cjs",
    banner: { js: "#!/usr/bin/env node" },
  },
  extension: {
    ...node,
    entryPoints: ["src/extension/main.ts"],
    outfile: "dist/extension.cjs",
    external: ["vscode"],
  },
  panel: {
    entryPoints: { panel: "webview-ui/main.tsx" },
    outdir: "dist/panel",
    platform: "browser",
    target: "es2022",
    loader: { ".ttf": "file" },
  },
};

const named = process.argv.slice(2);
if (named.length === 0) rmSync("dist", { recursive: true, force: true });

await Promise.all(
  (named.length > 0 ? named : Object.keys(bundles)).map((name) =>
    build({
      bundle: true,
      minify: true,
      // The CommonJS builds of some packages load their parts at run time, which cannot be bundled.
      mainFields: ["module", "main"],
      logLevel: "warning",
      ...bundles[name],
    }),
  ),
);
