import type { GateReport } from "../../core/gate/report";
import type { Block } from "../../core/reports/document";
import { gateDocument } from "../../core/reports/gate-document";
import { sortRows } from "../../core/runs/query";
import { redact } from "../../providers/http";
import type { RunView } from "../run/run-view";

/** `file` is the suite, or else the dataset, as journals would name it. */
export function documentOfGate(report: GateReport, view: RunView, file: string): Block[] {
  const rows = sortRows(view.rows(), "line");
  return gateDocument({ report, overview: view.overview(), rows, file });
}

/** A target's program inherits the job's token, and may echo it in an error. */
export function withoutToken<Data extends object>(data: Data, token: string): Data {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) =>
    typeof value === "string" && token && value.includes(token) ? redact(value, token) : value,
  ) as Data;
}
