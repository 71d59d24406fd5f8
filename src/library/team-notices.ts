import { onTeamNotice, teamOf, type Workspace } from "../app";

const listening = new Set<Set<string>>();

/** Does some work with a store, and gives what a team's database had to say, in place of printing it. */
export async function withTeamNotices<Result>(
  workspace: Workspace | undefined,
  work: (soFar: ReadonlySet<string>) => Promise<Result>,
): Promise<[result: Result, notices: string[]]> {
  const notices = new Set<string>();
  if (workspace?.database) listening.add(notices);
  onTeamNotice((notice) => listening.forEach((heard) => heard.add(notice)));
  try {
    return [await work(notices), [...notices]];
  } finally {
    listening.delete(notices);
  }
}

/** Throws a `UserError` for a team's database that must not be used, as for the command. */
export async function checkTeam(workspace: Workspace | undefined): Promise<string[]> {
  const [, notices] = await withTeamNotices(
    workspace,
    async () => workspace && teamOf(workspace)?.check(),
  );
  return notices;
}
