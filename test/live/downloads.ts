import { spawnSync } from "node:child_process";
import { createWriteStream, mkdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { findOnPath, isFile } from "../harness/programs.mjs";

const CACHE = join(homedir(), ".cache", "judgelens");

const COMMON_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];

/** The path of the Ollama program, which is installed from conda-forge if there is none. */
export function findOllama(): string {
  const folder = join(CACHE, "ollama");
  const installed = join(folder, "bin", "ollama");
  const found = isFile(installed) ? installed : findOnPath("ollama");
  if (found) return found;

  const installer = findOnPath("micromamba", "conda");
  if (installer) {
    console.log(`Installing Ollama in ${folder}`);
    const channel = ["--override-channels", "--channel", "conda-forge"];
    const args = ["create", "--yes", "--quiet", "--prefix", folder, ...channel, "ollama=*=cpu*"];
    spawnSync(installer, args, { stdio: "inherit" });
  }
  if (isFile(installed)) return installed;
  throw new Error("These tests need ollama on the PATH, or micromamba or conda to install it.");
}

/** The folder of a model from Hugging Face. Only the files that it lacks are downloaded. */
export async function downloadModel(repository: string, ownFiles: string[]): Promise<string> {
  const folder = join(CACHE, "models", repository.replace(/.*\//, ""));
  for (const file of [...COMMON_FILES, ...ownFiles]) {
    const path = join(folder, file);
    if (isFile(path)) continue;
    const url = `https://huggingface.co/${repository}/resolve/main/${file}`;
    console.log(`Downloading ${url}`);
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`${url} gave HTTP ${response.status}.`);
    mkdirSync(dirname(path), { recursive: true });
    await pipeline(response.body, createWriteStream(`${path}.part`));
    renameSync(`${path}.part`, path);
  }
  return folder;
}
