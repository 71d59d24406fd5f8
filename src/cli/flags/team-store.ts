import { onTeamNotice, teamOf, workspaceHere } from "../../app";
import { tellOnce } from "../output/terminal";

/** Prints what a team's database has to say. A `check` throws if the database must not be used. */
export async function joinTeam(address: string, { check }: { check: boolean }): Promise<void> {
  onTeamNotice(tellOnce);
  if (check) await teamOf(workspaceHere(address))?.check();
}
