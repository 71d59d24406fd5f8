import { describeJudge, OFFLINE } from "../../core/models/model";
import type { RunHeader } from "../../core/runs/run";
import { OFFLINE_NOTICE } from "../../core/runs/wording";
import type { JudgingSettings } from "../../core/suite/settings";
import { plain, styled } from "./terminal";

export function runTitle({ dataset, settings }: RunHeader): string {
  return styled("bold", plain(`${dataset} · ${settings.mode} · ${describeJudge(settings.judge)}`));
}

export function offlineLines({ judge }: JudgingSettings): string[] {
  return judge.model === OFFLINE ? [styled("yellow", OFFLINE_NOTICE)] : [];
}
