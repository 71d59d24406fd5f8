import { existsSync } from "node:fs";
import { checkModel, type Connection, locate, noSuchFile } from "../../../app";
import { addressedJudge } from "../../../core/jury/members";
import type { ModelSpec } from "../../../core/models/model";
import { resolveJudges } from "../../../core/suite/resolve-judges";
import type { Suite } from "../../../core/suite/schema";
import { EXIT, type ExitCode } from "../../exit-codes";
import { type RunFlags, suiteOverrides } from "../../flags/run-flags";
import { connectionFor, defaultJudgeFor } from "../../models";
import { plain, print, styled } from "../../output/terminal";

const JSON_FORMAT = 1;

type HealthFlags = Pick<RunFlags, "judge" | "baseUrl" | "allowOrigin" | "json">;

interface Check {
  model: string;
  role: "judge" | "fallback";
  ok: boolean;
  code: string | null;
  message: string;
}

export async function checkHealth(file: string | undefined, flags: HealthFlags): Promise<ExitCode> {
  const { judge, jury = [judge], fallback } = await judgesOf(file, flags);
  const connection = connectionFor(flags, addressedJudge({ judge, jury }));
  const checks = await Promise.all([
    ...jury.map((spec) => check(spec, "judge", connection)),
    ...fallback.map((spec) => check(spec, "fallback", connection)),
  ]);

  const ok = checks.every((one) => one.ok);
  if (flags.json) print(JSON.stringify({ format: JSON_FORMAT, ok, models: checks }));
  else print(checks.map(describeCheck).join("\n"));
  return ok ? EXIT.done : EXIT.failed;
}

async function judgesOf(
  file: string | undefined,
  flags: HealthFlags,
): Promise<ReturnType<typeof resolveJudges>> {
  const overrides = await suiteOverrides(flags);
  const suite = file === undefined ? undefined : await suiteOf(file);
  const defaultJudge = defaultJudgeFor(overrides, suite);
  return resolveJudges({ suite, overrides, defaultJudge });
}

async function suiteOf(file: string): Promise<Suite | undefined> {
  if (!existsSync(file)) throw noSuchFile(file);
  return (await locate(file)).suite;
}

async function check(spec: ModelSpec, role: Check["role"], connection: Connection): Promise<Check> {
  const { ok, code = null, message } = await checkModel(spec, connection);
  return { model: spec.model, role, ok, code, message };
}

function describeCheck({ model, role, ok, message }: Check): string {
  const mark = ok ? styled("green", "✓") : styled("red", "✗");
  return `${mark} ${styled("bold", plain(model))} (${role})\n  ${plain(message)}`;
}
