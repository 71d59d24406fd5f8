// The heavy part, which is a file of its own in dist. Reach it through `loadEngine` alone.

export { chooseBase } from "../app/changes/choose-base";
export { connectJudges, keyNeed } from "../app/connect";
export { connectRun } from "../app/connect-run";
export { describeEstimate, estimateRun } from "../app/estimate";
export { exportRun } from "../app/export";
export { checkModel, describeProviders, listModels } from "../app/health";
export { inspectDataset } from "../app/inspect-dataset";
export { startRun } from "../app/live-run";
export { inputOrNone, oneOffSource } from "../app/one-off";
export { planRun, planRuns } from "../app/plan";
export { fileSource, textSource } from "../app/sources";
export { openRun, recentRuns } from "../app/stored-runs";
export { locate, suitePathFor } from "../app/suite-files";
export { AmbiguousFields } from "../core/datasets/ambiguous-fields";
export { suiteHints } from "../core/suite/hints";
export { parseWholeSuite } from "../core/suite/parse-suite";
export { resolveJudges } from "../core/suite/resolve-judges";
export { suiteJsonSchema } from "../core/suite/schema";
export { withField } from "../core/suite/set-field";
export { suiteTemplate } from "../core/suite/template";
export { checkSpending } from "./judging/check-spending";
export { editorConnection } from "./models/connection";
export { ResultsPanel } from "./panel/results-panel";
export { judgesAlike } from "./suites/judges-alike";
export { suggestAt } from "./suites/suggestions";
export { connectVariants, estimateVariants, startVariants } from "../app/variants";
