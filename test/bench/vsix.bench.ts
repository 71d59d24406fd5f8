import { statSync } from "node:fs";
import { builtFile, manifest } from "../harness/project";
import { atMost } from "./race/race";

export default async function () {
  const name = `${manifest.name}-${manifest.version}.vsix`;
  console.log(`\n${name}`);
  return atMost(3, statSync(builtFile(name, "package")).size / 1e6, " MB");
}
