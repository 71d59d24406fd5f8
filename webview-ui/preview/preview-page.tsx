import type { VNode } from "preact";
import type { Preview, PreviewNotice } from "../../src/protocol/preview";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { send } from "./host";
import { Messages, Requests } from "./request-view";
import { RowBar } from "./row-bar";

export function PreviewPage({ preview }: { preview: Preview }): VNode {
  return (
    <div class="panel">
      {preview.datasets.length > 0 && <RowBar preview={preview} />}
      <main class="preview" tabIndex={0} aria-label="The rendered prompt">
        {preview.notices.map((notice, index) => (
          <Notice key={index} kind={notice.kind} action={actionOf(notice)}>
            {notice.text}
          </Notice>
        ))}
        {preview.requests ? (
          <Requests requests={preview.requests} />
        ) : (
          <Messages messages={preview.messages} />
        )}
      </main>
    </div>
  );
}

function actionOf({ line, offer }: PreviewNotice): VNode | undefined {
  if (offer) return <Button onClick={() => send({ type: offer })}>Manage Workspace Trust</Button>;
  if (line === undefined) return undefined;
  return (
    <Button onClick={() => send({ type: "revealLine", line })}>
      Show line {line} of the prompt
    </Button>
  );
}
