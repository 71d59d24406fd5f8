import { prepare } from "../app";
import { UserError } from "../core/errors";
import { EXAMPLE_LOCAL_MODEL, EXAMPLE_MODEL } from "../core/models/example-models";
import { ProgramKeys } from "./keys";
import { layersOf, requireOptions } from "./options";
import type { JudgesOptions, JudgesReport } from "./public";
import { datasetRequest } from "./request";
import { checkTeam, withTeamNotices } from "./team-notices";

export async function compareJudges(
  file: string,
  options: JudgesOptions = {},
): Promise<JudgesReport> {
  requireOptions(options);
  const { judges: given = [], ...others } = options;
  if (typeof file !== "string") {
    throw new UserError("Labels are kept beside their dataset, so give the path of a file.");
  }
  if (!(given instanceof Array)) {
    throw new UserError(
      `options.judges must be a list of models, such as ["${EXAMPLE_MODEL}", "${EXAMPLE_LOCAL_MODEL}"].`,
    );
  }
  const judges = given.flatMap((judge) => layersOf({ judge }).overrides.judge ?? []);
  const { workspace, ...request } = await datasetRequest(file, {
    ...others,
    judge: given[0] ?? others.judge,
  });
  if (!workspace) {
    throw new UserError(
      "A target's labelled outputs are read from a store. Leave out store: false.",
    );
  }
  // Every judge is the program's own choice, so each may have the key that it asks for.
  const connection = new ProgramKeys({ ...request.overrides, fallback: judges }, options);
  const task = await prepare({ ...request, workspace, connection, judges, kind: "judges" });
  const [report, notices] = await withTeamNotices(workspace, async () => {
    await checkTeam(workspace);
    return task.start({ signal: options.signal });
  });
  options.signal?.throwIfAborted();
  return { ...report, notices: [...report.notices, ...notices] };
}
