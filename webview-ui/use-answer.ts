import { useEffect, useRef, useState } from "preact/hooks";
import type { PanelRequest, ResultOf } from "../src/protocol/messages";
import { messageOf } from "../src/protocol/results";
import { ask } from "./host";
import { usePanel } from "./panel-context";

/** Has neither while it loads. */
interface Answer<Result> {
  result?: Result;
  failure?: string;
}

/**
 * The host's answer, asked again whenever the run changes. One request is out at a time, so that a
 * live run cannot pile up work, and the last answer stays on show until the next has come.
 */
export function useAnswer<Request extends PanelRequest>(
  request: Request,
): Answer<ResultOf<Request["method"]>> {
  const { run } = usePanel();
  const key = JSON.stringify(request);
  const [answer, setAnswer] = useState<Answer<ResultOf<Request["method"]>> & { key: string }>();
  const queue = useRef(Promise.resolve());

  useEffect(() => {
    let wanted = true;
    queue.current = queue.current.then(async () => {
      if (!wanted) return;
      try {
        setAnswer({ key, result: await ask(request) });
      } catch (error) {
        setAnswer({ key, failure: messageOf(error) });
      }
    });
    return () => void (wanted = false);
  }, [run, key]);

  return answer?.key === key ? answer : {};
}
