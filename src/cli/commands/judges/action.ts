import { type Connection, type JudgesRequest, prepare } from "../../../app";
import { UserError } from "../../../core/errors";
import { plural } from "../../../core/runs/wording";
import type { OwnPrice } from "../../../core/suite/settings";
import { describeProgress } from "../../../core/trust/diagnostics/titles";
import { EXIT, type ExitCode } from "../../exit-codes";
import { type RunFlags, suiteOverrides } from "../../flags/run-flags";
import { connectionFor } from "../../models";
import { print } from "../../output/terminal";
import { confirmShownCost, interruption, perform } from "../../perform";
import { oneVariantRequest } from "../../request";
import { describeJudges } from "./output";

interface JudgesFlags extends Omit<RunFlags, "judge" | "price"> {
  judge?: string[];
  price?: OwnPrice[];
}

export async function judgesCommand(file: string, flags: JudgesFlags): Promise<ExitCode> {
  const { judge, price, ...shared } = flags;
  const request = await judgesRequest(file, shared, judge ?? [], price ?? []);
  const task = await prepare({ ...request, kind: "judges" });
  if (!(await confirmShownCost(task, shared))) return EXIT.interrupted;

  const report = await perform(task, describeProgress, { signal: interruption() });
  print(flags.json ? JSON.stringify(report) : describeJudges(report));
  if (report.state === "cancelled") return EXIT.interrupted;
  const failed = report.error ?? report.judges.some(({ error }) => error);
  return failed || report.recommended === null ? EXIT.failed : EXIT.done;
}

async function judgesRequest(
  file: string,
  flags: RunFlags,
  judges: string[],
  prices: OwnPrice[],
): Promise<JudgesRequest> {
  for (const judge of judges) await suiteOverrides({ judge });
  if (prices.length > Math.max(1, judges.length)) {
    throw new UserError(
      `There are ${prices.length} prices for ${plural(judges.length, "named judge")}. Give one --price for each --judge.`,
    );
  }
  const request = await oneVariantRequest(file, { ...flags, judge: judges[0], price: prices[0] });
  // An approval on the command line is meant for each judge that is named there.
  const connection: Connection = {
    ...request.connection,
    key: (need, spec) =>
      (judges.includes(spec.model) ? connectionFor(flags, spec) : request.connection).key(
        need,
        spec,
      ),
  };
  const priced = judges.flatMap((judge, place) =>
    prices[place] ? [[judge, prices[place]] as const] : [],
  );
  return { ...request, connection, judges, user: { prices: Object.fromEntries(priced) } };
}
