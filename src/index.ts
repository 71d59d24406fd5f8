// The library. Its types are written by hand, in library/public.ts.

export { UserError as JudgeLensError } from "./core/errors";
export { align } from "./library/align";
export { compare } from "./library/compare";
export { compareJudges } from "./library/compare-judges";
export { evaluate } from "./library/evaluate";
export { evaluateDataset } from "./library/evaluate-dataset";
export { nameFailures } from "./library/failures";
export { gate, setBaseline } from "./library/gate";
export { generate } from "./library/generate";
export { improve } from "./library/improve";
export { registerCheck, registerMetric, registerProvider } from "./library/register";
export { report } from "./library/report";
