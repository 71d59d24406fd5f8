import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { build } from "esbuild";

const node = { platform: "node", format: "cjs", target: "node20" };

/**
 * The extension's files in dist. The entry stays small by loading the engine when it is needed.
 * The errors stand apart, as `instanceof` needs both to use the same class.
 */
const extensionParts = {
  extension: "src/extension/main.ts",
  "extension-engine": "src/extension/engine.ts",
  "extension-errors": "src/core/errors.ts",
  "extension-schemas": "src/core/checks/compile-schema.ts",
};

/** Half of the engine's size. The editor's thread would stand still while it scanned them. */
const extensionLibraries = {
  "extension-http": "undici/lib/dispatcher/agent.js",
  "extension-proxy": "undici",
  "extension-sqlite": "sql.js",
};

/** Turns an import of one of those parts into a require of its file. */
const linkParts = {
  name: "link-parts",
  setup({ onResolve }) {
    const names = new Map(
      Object.entries(extensionParts).map(([name, path]) => [resolve(path), name]),
    );
    onResolve({ filter: /^\./ }, ({ importer, path }) => {
      const name = names.get(resolve(dirname(importer), `${path}.ts`));
      return name && { path: `./${name}.cjs`, external: true };
    });
    onResolve({ filter: /^(undici|sql\.js)/ }, ({ kind, path }) => {
      const [name] = Object.entries(extensionLibraries).find((part) => part[1] === path) ?? [];
      return name && kind !== "entry-point" ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

/** Each file that imports the editor's API would otherwise make its own copy of it, at activation. */
const shareEditorApi = {
  name: "share-editor-api",
  setup({ onResolve, onLoad }) {
    const namespace = "editor-api";
    onResolve({ filter: /^vscode$/ }, ({ path, namespace: from }) =>
      from === namespace ? { path, external: true } : { path, namespace },
    );
    onLoad({ filter: /./, namespace }, () => ({ contents: 'export * from "vscode";' }));
  },
};

/** These stand apart, as Node would otherwise scan them at every start. */
const templateLibraries = {
  "templates-nunjucks": "nunjucks/browser/nunjucks.js",
  "templates-handlebars": "handlebars/dist/cjs/handlebars.js",
  pg: "pg/lib/index.js",
};

const linkTemplateLibraries = {
  name: "link-template-libraries",
  setup({ onResolve }) {
    onResolve({ filter: /^(nunjucks|handlebars)\// }, ({ path }) => ({
      path: `./templates-${path.split("/")[0]}.cjs`,
      external: true,
    }));
    onResolve({ filter: /^pg$/ }, () => ({ path: "./pg.cjs", external: true }));
  },
};

/** The service is a bundle of its own, which only its command loads. */
const linkService = {
  name: "link-service",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/action$/ }, ({ importer }) =>
      /serve.command/.test(importer) ? { path: "./service.cjs", external: true } : undefined,
    );
  },
};

const bundles = {
  templates: {
    ...node,
    entryPoints: templateLibraries,
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
  },
  launcher: {
    ...node,
    entryPoints: ["src/cli/launch/launch.ts"],
    outfile: "dist/cli.cjs",
    banner: { js: "#!/usr/bin/env node" },
  },
  cli: {
    ...node,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/command.cjs",
    // The launcher runs it as a script, which has require alone.
    supported: { "dynamic-import": false },
    plugins: [linkTemplateLibraries, linkService],
  },
  service: {
    ...node,
    entryPoints: ["src/cli/commands/serve/action.ts"],
    outfile: "dist/service.cjs",
    plugins: [linkTemplateLibraries],
  },
  // One file serves both import and require, so a program never has two registries or limiters.
  library: {
    ...node,
    entryPoints: ["src/index.ts"],
    outfile: "dist/library.cjs",
    plugins: [linkTemplateLibraries],
  },
  extension: {
    ...node,
    entryPoints: { ...extensionParts, ...extensionLibraries },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    // The editor gives its API to require alone.
    supported: { "dynamic-import": false },
    plugins: [linkParts, linkTemplateLibraries, shareEditorApi],
  },
  panel: {
    entryPoints: { panel: "webview-ui/main.tsx", preview: "webview-ui/preview/main.tsx" },
    outdir: "dist/panel",
    platform: "browser",
    target: "es2022",
    loader: { ".ttf": "file" },
  },
};

/** `npm` stands for all that the npm package holds. */
const ofPackage = Object.keys(bundles).filter((name) => !["extension", "panel"].includes(name));
const named = process.argv.slice(2).flatMap((name) => (name === "npm" ? ofPackage : name));
const chosen = named.length > 0 ? ["templates", "launcher", ...named] : Object.keys(bundles);

const results = await Promise.all(
  [...new Set(chosen)].map((name) =>
    build({
      bundle: true,
      minify: true,
      write: false,
      // The CommonJS builds of some packages load their parts at run time, which cannot be bundled.
      mainFields: ["module", "main"],
      logLevel: "warning",
      ...bundles[name],
    }),
  ),
);

const files = [
  ...results.flatMap(({ outputFiles }) => outputFiles),
  // sql.js looks for this beside the bundle that holds it.
  copyOf("node_modules/sql.js/dist/sql-wasm.wasm", "dist/sql-wasm.wasm"),
  copyOf("src/library/public.ts", "dist/library.d.cts"),
];
files.forEach(writeIfChanged);
if (named.length === 0) removeAllBut(files);

function copyOf(source, target) {
  return { path: resolve(target), contents: readFileSync(source) };
}

/** Some tests build while others are running the bundles. */
function writeIfChanged({ path, contents }) {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  const isProgram = Buffer.from(contents.subarray(0, 2)).toString() === "#!";
  writeFileSync(path, contents, { mode: isProgram ? 0o755 : 0o644 });
}

/** The command looks after its own code cache. */
function removeAllBut(files) {
  const kept = new Set(files.map(({ path }) => path));
  for (const entry of readdirSync("dist", { recursive: true, withFileTypes: true })) {
    const path = resolve(entry.parentPath, entry.name);
    if (entry.isFile() && !kept.has(path) && !entry.name.includes(".cache")) rmSync(path);
  }
}
