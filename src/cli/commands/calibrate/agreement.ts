import { agreementBetween, requireRun, type RunView, workspaceHere } from "../../../app";
import { MODES } from "../../../core/modes/modes";
import { formatScore } from "../../../core/runs/wording";
import { excerpt } from "../../../core/text";
import type { JudgeAgreement, JudgeVerdict } from "../../../core/trust/calibration/report";
import {
  CLASS_TITLES,
  describeJudgeAgreement,
  describeJudgeChange,
  describeLeftOut,
} from "../../../core/trust/calibration/wording";
import { listed, paragraphs, ROWS_SHOWN } from "../../output/listing";
import { plain, print, styled } from "../../output/terminal";
import { confusionTable, figureTable } from "../../output/trust-lines";

export interface AgreementFlags {
  store?: string;
  json?: boolean;
}

export async function agreementCommand(
  firstId: string,
  secondId: string,
  { store, json }: AgreementFlags,
): Promise<void> {
  const workspace = workspaceHere(store);
  const first = await requireRun(workspace, firstId);
  const second = await requireRun(workspace, secondId);
  const agreement = await agreementBetween(first, second);
  print(json ? JSON.stringify(agreement) : describe(agreement, first, second));
}

function describe(agreement: JudgeAgreement, firstRun: RunView, secondRun: RunView): string {
  const { disagreements, paired, confusion } = agreement;
  const rows = disagreements.slice(0, ROWS_SHOWN).map(({ line, preview, first, second }) => {
    const verdicts = `${describeVerdict(first, firstRun)} → ${describeVerdict(second, secondRun)}`;
    return `${verdicts}  line ${line}  ${plain(excerpt(preview, 70))}`;
  });
  const remarks = [describeJudgeChange(agreement), describeLeftOut(agreement)];
  return paragraphs([
    [
      plain(`First   ${agreement.first.judge} · run ${agreement.first.runId}`),
      plain(`Second  ${agreement.second.judge} · run ${agreement.second.runId}`),
    ],
    [
      styled("bold", describeJudgeAgreement(agreement)),
      ...remarks.filter((remark) => remark !== undefined).map(plain),
    ],
    paired > 0 ? figureTable(agreement) : [],
    paired > 0 ? confusionTable(confusion, "First", "Second") : [],
    listed("Where they disagree", rows, disagreements.length - ROWS_SHOWN),
    paired > 0 ? [styled("dim", "Ranges are 95% intervals.")] : [],
  ]);
}

export function describeVerdict(
  { verdict, score }: JudgeVerdict,
  { header: { settings } }: RunView,
): string {
  const title = CLASS_TITLES[verdict];
  return MODES[settings.mode].verdictKind === "winner" || settings.scale.binary
    ? title
    : `${title} ${formatScore(score, settings.scale)}`;
}
