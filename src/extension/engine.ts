// The heavy half of the bundle. Reach it through `loadEngine`, so that activation stays quick.

export { connectJudges, keyNeed } from "../app/connect";
export { describeEstimate, estimateRun } from "../app/estimate";
export { inspectDataset } from "../app/inspect-dataset";
export { startRun } from "../app/live-run";
export { planRun } from "../app/plan";
export { fileSource, textSource } from "../app/sources";
export { openRun, recentRuns } from "../app/stored-runs";
export { locate, suitePathFor } from "../app/suite-files";
export { Workspace } from "../app/workspace";
export { parseSuite } from "../core/suite/parse-suite";
export { suiteJsonSchema } from "../core/suite/schema";
export { suiteTemplate } from "../core/suite/template";
export { suggestAt } from "./suites/suggestions";
