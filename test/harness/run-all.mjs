// npm test: every check that needs nothing but a clone, quickest first.
import { installIfNeeded, npm } from "./npm.mjs";

installIfNeeded();
for (const script of ["lint", "typecheck", "package", "test:unit", "test:host", "test:browser"]) {
  npm(`run --silent ${script}`);
}
console.log("\n✔ All checks passed.");
