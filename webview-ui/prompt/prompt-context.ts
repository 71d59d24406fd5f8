import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { PromptSnapshot } from "../../src/protocol/prompt-work";
import type { TaskActivity } from "../../src/protocol/tasks";
import { type Panel, PanelContext } from "../panel-context";

/** What every view of the work on a prompt can use. */
export interface PromptPanel extends Pick<Panel, "act" | "state" | "changeState"> {
  prompt: PromptSnapshot;
}

export const PromptContext = createContext<PromptPanel | undefined>(undefined);

export function usePrompt(): PromptPanel {
  const panel = useContext(PromptContext);
  if (!panel) throw new Error("A view was rendered without a prompt.");
  return panel;
}

/** The user's choices, for a part that stands in the views of prompts and of runs. */
export function useChoices(): Pick<Panel, "state" | "changeState"> {
  const ofPrompt = useContext(PromptContext);
  const panel = useContext(PanelContext) ?? ofPrompt;
  if (!panel) throw new Error("A view was rendered without a prompt or a run.");
  return panel;
}

/** The task of the prompt or the run that is on show. */
export function useTask(): { task: TaskActivity | undefined; act: Panel["act"] } {
  const ofPrompt = useContext(PromptContext);
  const ofRun = useContext(PanelContext);
  if (ofPrompt) return { task: ofPrompt.prompt.task, act: ofPrompt.act };
  if (ofRun) return { task: ofRun.run.task, act: ofRun.act };
  throw new Error("A task was rendered without a prompt or a run.");
}
