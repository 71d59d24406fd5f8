import * as z from "zod";
import { METRIC_NAMES } from "./metrics";

const A_METRIC = `must be one of ${METRIC_NAMES.join(", ")}`;

export const metricSchema = z.union(
  [z.enum(METRIC_NAMES, A_METRIC), z.templateLiteral(["custom:", z.string().min(1)], A_METRIC)],
  A_METRIC,
);
