import { UserError } from "../../core/errors";
import { plural } from "../../core/runs/wording";
import { DatabaseFailure } from "../../store/postgres/failures";
import { TeamStore } from "../../store/postgres/team-store";
import type { Workspace } from "./workspace";

export { DatabaseFailure };
export { NOT_UPLOADED } from "../../store/postgres/team-store";

const teams = new Map<string, TeamStore[]>();

let tell = (notice: string): void => process.emitWarning(notice, "JudgeLensWarning");

/** How the user hears that the team's database is being done without. */
export function onTeamNotice(listener: (notice: string) => void): void {
  tell = listener;
}

/** Undefined for a store that is not shared. It connects when it is first used. */
export function teamOf({ store, database }: Workspace): TeamStore | undefined {
  if (!database) return undefined;
  const known = teams.get(store) ?? [];
  let team = known.find(({ address }) => address.equals(database));
  if (!team) {
    team = new TeamStore(store, database, (notice) => tell(notice));
    teams.set(store, [...known, team]);
  }
  return team;
}

/** Uploads the runs, names, pins and replies that the team lacks. */
export async function pushToTeam(
  workspace: Workspace,
): Promise<{ runs: number; replies: number; embeddings: number; message: string }> {
  const team = teamOf(workspace);
  if (!team) {
    throw new UserError(
      "There is no team store to push to. Add --store postgres://USER@HOST/DATABASE, or set JUDGELENS_STORE.",
    );
  }
  const pushed = await team.push().catch((error: unknown) => {
    if (!(error instanceof DatabaseFailure) || error.lasting) throw error;
    throw new DatabaseFailure(
      `${error.message} Nothing is lost: push again when it is back.`,
      false,
    );
  });
  const [runs, cached] = [pushed.runs, pushed.replies + pushed.embeddings];
  const replies = cached === 1 ? "1 reply" : `${cached} replies`;
  const message =
    runs + cached === 0
      ? `${team.address.label} already has every run and reply in ${workspace.store}.`
      : `Uploaded ${plural(runs, "run")} and ${replies} to ${team.address.label}.`;
  return { ...pushed, message };
}
