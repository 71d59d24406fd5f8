import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const MAY_IMPORT = {
  core: [],
  engine: ["core"],
  providers: ["core"],
  store: ["core"],
  protocol: ["core"],
  app: ["core", "engine", "providers", "store"],
  extension: ["core", "app", "protocol"],
  server: ["core", "app"],
  cli: ["core", "app", "server"],
  library: ["core", "app"],
  "webview-ui": ["protocol"],
};

const FREE_OF_IO = ["node:crypto", "node:buffer"];

function layerOf(path: string) {
  const [top, second] = relative(ROOT, path).split(sep);
  if (second === "index.ts" && top === "src") return "library";
  return top === "src" ? second : top;
}

const imports = ["src", "webview-ui"]
  .flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true }).map((name) => join(ROOT, top, name)),
  )
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    ts
      .preProcessFile(readFileSync(file, "utf8"))
      .importedFiles.map(({ fileName: target }) => ({ file, layer: layerOf(file), target })),
  );

describe("the layers", () => {
  it("are all known", () => {
    assert.deepEqual(new Set(imports.map(({ layer }) => layer)), new Set(Object.keys(MAY_IMPORT)));
  });

  it("import in one direction", () => {
    const wrong = imports.filter(({ file, layer, target }) => {
      if (!target.startsWith(".") || target.endsWith("/package.json")) return false;
      return ![layer, ...MAY_IMPORT[layer]].includes(layerOf(resolve(dirname(file), target)));
    });
    assert.deepEqual(wrong, []);
  });

  it("leave vscode to the extension", () => {
    const layers = imports.filter(({ target }) => target === "vscode").map(({ layer }) => layer);
    assert.deepEqual([...new Set(layers)], ["extension"]);
  });

  it("keep input and output out of the core", () => {
    const wrong = imports.filter(
      ({ layer, target }) =>
        layer === "core" && /^(node:|undici)/.test(target) && !FREE_OF_IO.includes(target),
    );
    assert.deepEqual(wrong, []);
  });
});
