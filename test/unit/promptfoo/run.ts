import { type DatasetRequest, fileSource, locate, prepare } from "../../../src/app";
import type { RowRecord } from "../../../src/core/runs/run";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { addressesOf, scripted } from "./projects";

/** Gives each test of the suite a scripted server, which the providers' addresses lead to. */
export function useServer(): { server: ModelServer } {
  const held = {} as { server: ModelServer };
  const before = { ...process.env };
  beforeEach(async () => {
    held.server = await startModelServer(scripted);
    delete process.env.OPENAI_API_BASE_URL;
    Object.assign(process.env, addressesOf(held.server));
  });
  afterEach(async () => {
    for (const name of ["OPENAI_API_BASE_URL", ...Object.keys(addressesOf(held.server))]) {
      if (before[name] === undefined) delete process.env[name];
      else process.env[name] = before[name];
    }
    await held.server.close();
  });
  return held;
}

export async function requestFor(
  path: string,
  more: Partial<DatasetRequest> = {},
): Promise<DatasetRequest> {
  const { suite, suitePath } = await locate(path);
  const connection = { key: () => Promise.resolve(undefined), allowCode: () => undefined };
  return {
    source: fileSource(path),
    suite,
    place: { suitePath },
    connection,
    workspace: undefined,
    ...more,
  };
}

/** Runs every variant, and gives their rows in order. */
export async function runConfig(path: string, more?: Partial<DatasetRequest>) {
  const task = await prepare({ ...(await requestFor(path, more)), kind: "evaluate" });
  const records: RowRecord[] = [];
  const runs = await task.start({
    onEvent: (event) => void (event.type === "row" && records.push(event.record)),
  });
  return { runs, records: records.sort((one, other) => one.index - other.index) };
}

export function verdictOf({ outcome }: RowRecord): "pass" | "fail" | "error" {
  if (outcome.status !== "scored") return "error";
  return outcome.verdict.pass ? "pass" : "fail";
}
