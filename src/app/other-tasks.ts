// The tasks that a plain run does not need. Reach this through `import()` alone.

export { prepareChange } from "./changes/prepare-change";
export { prepareFailures } from "./failures/prepare-failures";
export { prepareBaseline, prepareGate, prepareGateShard } from "./gate/prepare-gate";
export { prepareBaselines, prepareGates } from "./gate/prepare-variants";
export { prepareImprove } from "./improve/improve";
export { prepareGenerate } from "./generate/generate";
export { prepareAlign } from "./trust/align";
export { prepareAudit } from "./trust/audit";
export { prepareJudges } from "./trust/compare-judges";
export { prepareConsistency } from "./trust/consistency";
export { prepareJudgeEdit } from "./trust/judge-edit";
