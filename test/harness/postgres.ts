import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { findOnPath, isFile } from "./programs.mjs";
import { waitFor } from "./wait";

const USER = "team";
/** Tests look for it in everything that is printed or stored. */
export const PASSWORD = "hunter2-Zq7";

const DEBIAN = "/usr/lib/postgresql";

export interface TestDatabase {
  /** With the password. */
  url: string;
  /** The same database, through PgBouncer in transaction mode. */
  pooledUrl: string;
  /** The file of the server's self-signed certificate, which is for `localhost` alone. */
  certificate: string;
  query<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<Row[]>;
}

let cluster: ReturnType<typeof startCluster> | undefined;
let databases = 0;

/** An empty database. The first call starts the servers, which end with this process. */
export async function newDatabase(): Promise<TestDatabase> {
  const { port, pooledPort, certificate } = await (cluster ??= startCluster());
  const name = `test_${++databases}`;
  await query(urlOf(port, "postgres"), `CREATE DATABASE ${name}`);
  const url = urlOf(port, name);
  return {
    url,
    pooledUrl: urlOf(pooledPort, name),
    certificate,
    query: (text, values) => query(url, text, values),
  };
}

/** A way to a database that a test can cut and mend, while the server goes on serving others. */
export async function startLink(target: string) {
  const url = new URL(target);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let state: "up" | "cut" | "silent" = "up";
  const server = createServer((near) => {
    if (state === "cut") return near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.unref().setNoDelay());
      from.on("data", (bytes) => state === "up" && to.write(bytes));
      from.on("error", () => undefined).on("close", () => to.destroy());
    }
  }).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);
  return {
    url: url.href,
    cut() {
      state = "cut";
      for (const socket of sockets) socket.destroy();
    },
    /** Connections stay open, and nothing passes. */
    silence: () => void (state = "silent"),
    mend: () => void (state = "up"),
  };
}

function urlOf(port: number, database: string): string {
  return `postgres://${USER}:${PASSWORD}@127.0.0.1:${port}/${database}`;
}

async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client({ connectionString: url, ssl: false });
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

async function startCluster() {
  const folder = mkdtempSync(join(tmpdir(), "judgelens-postgres-"));
  // Neither server runs as root.
  const owner = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  const run = (name: string, args: string) =>
    execFileSync(program(name), args.split(" "), { ...options, stdio: "pipe" });

  const servers: ChildProcess[] = [];
  process.once("exit", () => {
    for (const server of servers) server.kill("SIGQUIT");
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  });
  async function serve(name: string, args: string[], port: number) {
    const server = spawn(program(name), args, { ...options, stdio: "ignore" });
    servers.push(server);
    server.unref();
    await waitFor(`${name} to start`, () => {
      if (server.exitCode !== null) throw new Error(`${name} ended with ${server.exitCode}.`);
      return query(urlOf(port, "postgres"), "SELECT 1").catch(() => false as const);
    });
  }

  writeFileSync(join(folder, "password"), PASSWORD);
  run("initdb", `-D data -U ${USER} --pwfile password -A scram-sha-256 -E UTF8 --no-sync`);
  run(
    "openssl",
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost " +
      "-addext subjectAltName=DNS:localhost -keyout data/server.key -out data/server.crt",
  );
  const port = await freePort();
  const settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "ssl=on"];
  const quick = ["fsync=off", "synchronous_commit=off", "full_page_writes=off"];
  const flags = [`port=${port}`, ...settings, ...quick].flatMap((setting) => ["-c", setting]);
  await serve("postgres", ["-D", "data", ...flags], port);

  const pooledPort = await freePort();
  writeFileSync(join(folder, "users"), `"${USER}" "${PASSWORD}"\n`);
  writeFileSync(join(folder, "pgbouncer.ini"), poolerSettings(port, pooledPort));
  await serve("pgbouncer", ["pgbouncer.ini"], pooledPort);
  return { port, pooledPort, certificate: join(folder, "data", "server.crt") };
}

/** It wipes the session after every transaction, so that whatever leans on one fails at once. */
function poolerSettings(port: number, pooledPort: number): string {
  return `[databases]
* = host=127.0.0.1 port=${port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${pooledPort}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 4
server_reset_query = DISCARD ALL
server_reset_query_always = 1
`;
}

function program(name: string): string {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort().reverse() : [];
  const folders = [...versions.map((version) => join(DEBIAN, version, "bin")), "/usr/sbin"];
  const found = findOnPath(name) ?? folders.map((folder) => join(folder, name)).find(isFile);
  if (!found) throw new Error(`${name} is missing. Install PostgreSQL, PgBouncer and OpenSSL.`);
  return found;
}

function idOf(flag: string): number {
  return Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
