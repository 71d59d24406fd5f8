import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { PanelRequest, ResultOf, RunSnapshot } from "../src/protocol/messages";
import type { JudgingSettings } from "../src/protocol/results";
import type { ModeView } from "./modes/mode-view";
import type { ChangeState, ViewState } from "./view-state";

/** What every view of a run can use. */
export interface Panel {
  run: RunSnapshot;
  settings: JudgingSettings;
  /** The view of the run's mode. */
  mode: ModeView;
  state: ViewState;
  changeState: ChangeState;
  /** Asks the host to do something, and shows the failure if there is one. */
  act: <Request extends PanelRequest>(
    request: Request,
  ) => Promise<ResultOf<Request["method"]> | undefined>;
}

export const PanelContext = createContext<Panel | undefined>(undefined);

export function usePanel(): Panel {
  const panel = useContext(PanelContext);
  if (!panel) throw new Error("A view was rendered without a run.");
  return panel;
}
