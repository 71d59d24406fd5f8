import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cleanEnvironment } from "../harness/environment";
import { scratchFolder } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { findOllama } from "./downloads";

export interface Ollama {
  origin: string;
  /** Imports a folder of safetensors. */
  create(name: string, folder: string, modelfile?: string): Promise<void>;
  stop(): Promise<void>;
}

/** Starts Ollama on a free loopback port, with a home and a models folder of its own. */
export async function startOllama(): Promise<Ollama> {
  const program = findOllama();
  const home = scratchFolder();
  const env = {
    ...cleanEnvironment(),
    HOME: home,
    USERPROFILE: home,
    OLLAMA_MODELS: scratchFolder(),
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_HOST: "127.0.0.1:0",
  };
  const server = spawn(program, ["serve"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(server, "close");
  process.prependOnceListener("exit", () => server.kill());
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));

  const host = await waitFor("Ollama to listen", () => {
    if (server.exitCode !== null) throw new Error(`Ollama ended at once:\n${log}`);
    return /Listening on (127\.0\.0\.1:\d+)/.exec(log)?.[1];
  });
  return {
    origin: `http://${host}`,
    async create(name, folder, modelfile = "") {
      const cwd = scratchFolder({ Modelfile: `FROM ${folder}\n${modelfile}` });
      const options = { cwd, env: { ...env, OLLAMA_HOST: host }, maxBuffer: Infinity };
      await promisify(execFile)(program, ["create", name], options);
    },
    async stop() {
      server.kill();
      await closed;
    },
  };
}

/** `ollama create` sends no subfolders, so this copy has its pooling settings at the top. */
export function withFlatPooling(folder: string): string {
  const read = (file: string) => JSON.parse(readFileSync(join(folder, file), "utf8"));
  const modules = read("modules.json");
  const pooling = modules.find(({ type }) => type.endsWith(".Pooling"));
  const config = { ...read("config.json"), ...read(join(pooling.path, "config.json")) };
  pooling.path = ".";

  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true });
  writeFileSync(join(copy, "config.json"), JSON.stringify(config));
  writeFileSync(join(copy, "modules.json"), JSON.stringify(modules));
  return copy;
}
