import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf, UserError } from "../core/errors";
import { digest } from "../core/hash";
import { isObject, type JsonObject, tryParseObject } from "../core/json";
import type { HistoryLine } from "../core/runs/line";
import { lineNow, pathNow } from "../core/runs/renames";
import type { Writer } from "../core/runs/run";
import type { AuditReport } from "../core/trust/diagnostics/audit";
import type { ConsistencyReport } from "../core/trust/diagnostics/consistency";
import {
  DIAGNOSTIC_FORMAT,
  type DiagnosticBasis,
  type DiagnosticKind,
  type DiagnosticReport,
  isOfLine,
} from "../core/trust/diagnostics/diagnostic";
import { appendOnce, namesIn, replaceFile, temporaryFor } from "./files";
import { mayGrow, thisWriter } from "./journal-liveness";
import { readRenames } from "./renames-file";

/** Under `runs`, which every store's `.gitignore` names. */
const FOLDER = "runs/trials-v1";
const REPORT = ".json";
const UNDER_WAY = ".active";

interface Reports {
  audit: AuditReport;
  consistency: ConsistencyReport;
}

interface StoredReport {
  path: string;
  /** With the names that its files have now. Undefined if it is damaged. */
  report: DiagnosticReport | undefined;
}

/** The newest of that line of history. Undefined if there is none, or if it is damaged. */
export function readReport<Kind extends DiagnosticKind>(
  store: string,
  kind: Kind,
  basis: DiagnosticBasis,
): Reports[Kind] | undefined {
  return storedReports(store, `.${kind}${REPORT}`)
    .flatMap(({ report }) => (report && isOfLine(report, basis) ? report : []))
    .sort((one, other) => other.startedAt.localeCompare(one.startedAt))[0] as
    Reports[Kind] | undefined;
}

/** Takes the place of its line's last report. A reader sees the old one or the new one. */
export async function writeReport(
  store: string,
  root: string,
  report: DiagnosticReport,
): Promise<void> {
  const ending = `.${report.kind}${REPORT}`;
  // One of 0.1.0 names no prompt, so unless it tried these very rows it may be another line's.
  const replaced = storedReports(store, ending).find(
    ({ report: old }) =>
      old &&
      isOfLine(old, report) &&
      (old.history !== undefined || old.rowsFingerprint === report.rowsFingerprint),
  );
  const path = replaced?.path ?? join(store, FOLDER, randomBytes(8).toString("hex") + ending);
  const temporary = temporaryFor(path);
  try {
    const sealed = { root, checksum: digest(JSON.stringify(report)), report };
    appendOnce(store, temporary, `${JSON.stringify(sealed)}\n`);
    await replaceFile(temporary, path);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot write ${path} (${messageOf(error)}). Make its folder writable.`);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/**
 * The reports that are damaged, or whose dataset is gone. It is looked for from `root`, as the
 * project may have moved, and from the root of the report's day, as `--store` may lie anywhere.
 */
export function orphanedReports(store: string, root: string): string[] {
  const orphans = storedReports(store, REPORT).filter(({ path, report }) => {
    const roots = [root, objectAt(path)?.root].filter((folder) => typeof folder === "string");
    return !report || !roots.some((folder) => existsSync(resolve(folder, report.dataset)));
  });
  return orphans.map(({ path }) => path);
}

export function linesOfReports(store: string): HistoryLine[] {
  return storedReports(store, REPORT).flatMap(({ report }) => report?.history ?? report ?? []);
}

/** Tells other processes that the cache is in use. Gives the function that ends it. */
export function announceDiagnostic(store: string): () => void {
  const path = join(store, FOLDER, randomBytes(6).toString("hex") + UNDER_WAY);
  appendOnce(store, path, `${JSON.stringify(thisWriter())}\n`);
  return () => rmSync(path, { force: true });
}

export function isDiagnosticUnderWay(store: string): boolean {
  return pathsEndingIn(store, UNDER_WAY).some((path) =>
    mayGrow(path, objectAt(path) as Writer | undefined),
  );
}

function storedReports(store: string, ending: string): StoredReport[] {
  const renames = readRenames(store);
  return pathsEndingIn(store, ending).map((path) => {
    const report = reportAt(path);
    if (!report) return { path, report };
    const { dataset, history, startedAt } = report;
    const names = {
      dataset: pathNow(dataset, startedAt, renames),
      ...(history && { history: lineNow(history, startedAt, renames) }),
    };
    return { path, report: { ...report, ...names } };
  });
}

function pathsEndingIn(store: string, ending: string): string[] {
  return namesIn(join(store, FOLDER))
    .filter((name) => name.endsWith(ending))
    .map((name) => join(store, FOLDER, name));
}

function reportAt(path: string): DiagnosticReport | undefined {
  const { checksum, report } = objectAt(path) ?? {};
  if (!isObject(report) || report.format !== DIAGNOSTIC_FORMAT) return undefined;
  const intact = checksum === digest(JSON.stringify(report));
  return intact ? (report as unknown as DiagnosticReport) : undefined;
}

function objectAt(path: string): JsonObject | undefined {
  try {
    return tryParseObject(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}
