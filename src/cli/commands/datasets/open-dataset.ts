import { fileSource, type FileSource, locate } from "../../../app";
import { withSourceKeys } from "../../../core/datasets/mapping";
import type { SuiteHints } from "../../../core/modes/modes";
import { suiteHints } from "../../../core/suite/hints";
import type { SuiteLayers } from "../../../core/suite/resolve";

/** The dataset as its suite says to read it. Its path stays as it was typed, for messages. */
export async function openDataset(
  file: string,
): Promise<{ source: FileSource; hints: SuiteHints; layers: SuiteLayers }> {
  const { datasetPath: path, suite } = await locate(file);
  return {
    source: withSourceKeys({ ...fileSource(path), path }, suite),
    hints: suiteHints({ suite }),
    layers: { suite },
  };
}
