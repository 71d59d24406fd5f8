import {
  describeCalls,
  describeSpending,
  formatDuration,
  plural,
} from "../../../core/runs/wording";
import { excerpt } from "../../../core/text";
import type { AuditReport, ProbeReport } from "../../../core/trust/diagnostics/audit";
import { type ConsistencyReport, flakyRows } from "../../../core/trust/diagnostics/consistency";
import type {
  DiagnosticReport,
  DiagnosticRow,
  Reading,
} from "../../../core/trust/diagnostics/diagnostic";
import { FINDING_TITLES, PROBE_TITLES } from "../../../core/trust/diagnostics/titles";
import {
  adviseOn,
  describeAudit,
  describeConsistency,
  describeNoise,
  describeProbe,
  describeProbedRow,
  describeRepeatedRow,
  describeSpread,
} from "../../../core/trust/diagnostics/wording";
import { aligned, listed, ROWS_SHOWN } from "../../output/listing";
import { plain, styled } from "../../output/terminal";

const INPUT_LENGTH = 40;

/** A row, and a verdict that it was or was not given. */
type RowReading = [DiagnosticRow, Reading | undefined];

export function auditLines(report: AuditReport): string[] {
  const readings = report.probes
    .flatMap(({ results }) => results)
    .flatMap((row) => [row.before, row.after].map((reading): RowReading => [row, reading]));
  return framed(report, readings, [
    styled("bold", describeAudit(report)),
    describeNoise(report.noise),
    ...report.probes.flatMap((probe) => ["", ...probeLines(probe, report)]),
  ]);
}

export function consistencyLines(report: ConsistencyReport): string[] {
  const readings = report.rows.flatMap((row) =>
    row.readings.map((reading): RowReading => [row, reading]),
  );
  const flaky = rowList("Flaky rows", flakyRows(report), (row) => describeRepeatedRow(row, report));
  return framed(report, readings, [
    styled("bold", describeConsistency(report)),
    ...describeSpread(report),
    ...spaced(flaky),
  ]);
}

function probeLines(probe: ProbeReport, report: AuditReport): string[] {
  const faults = probe.results.filter(({ result }) => result === "fault");
  const [, ...rows] = rowList("", faults, (row) => describeProbedRow(row, report));
  const details = [describeProbe(probe), adviseOn(probe, report) ?? [], rows].flat();
  return [
    styled("bold", `${PROBE_TITLES[probe.probe]}: ${FINDING_TITLES[probe.finding]}`),
    ...details.map((line) => `  ${line}`),
  ];
}

function framed(report: DiagnosticReport, readings: RowReading[], body: string[]): string[] {
  const { dataset, variant, mode, judge, planned, spending, durationMs } = report;
  const title = [dataset, variant ?? [], mode, judge, plural(planned, "row")].flat();
  const spent = [formatDuration(durationMs), describeCalls(spending), describeSpending(spending)];
  const leftOut = report.leftOut.map((row): RowReading => [row, row.outcome]);
  return [
    plain(title.join(" · ")),
    "",
    ...body,
    ...spaced(errorLines([...leftOut, ...readings])),
    "",
    styled("dim", spent.flat().join(" · ")),
  ];
}

/** One error for each row that has any. */
function errorLines(readings: RowReading[]): string[] {
  const rows = new Map<string, DiagnosticRow & { message: string }>();
  for (const [row, reading] of readings) {
    if (reading?.status === "error") rows.set(row.id, { ...row, message: reading.error.message });
  }
  return rowList("Errors, which count as no verdict", [...rows.values()], (row) => row.message);
}

function rowList<Row extends DiagnosticRow>(
  title: string,
  rows: Row[],
  describe: (row: Row) => string,
): string[] {
  const cells = rows
    .slice(0, ROWS_SHOWN)
    .map((row) => [`line ${row.line}`, excerpt(row.input, INPUT_LENGTH), describe(row)].map(plain));
  return listed(title, aligned(cells), rows.length - ROWS_SHOWN);
}

function spaced(lines: string[]): string[] {
  return lines.length > 0 ? ["", ...lines] : [];
}
