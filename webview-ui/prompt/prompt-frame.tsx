import type { ComponentChildren, VNode } from "preact";
import type { ShownStep, StepKind } from "../../src/protocol/prompt-work";
import { Button } from "../components/button";
import { FaultNotice } from "../faults/fixes";
import { ImproveView } from "./improve-view";
import { GenerateView } from "./generate-view";
import { PromptContext, type PromptPanel } from "./prompt-context";

const TITLES: Record<StepKind, string> = { generate: "Generate tests", improve: "Improve" };

function StepView({ step }: { step: ShownStep }): VNode | null {
  switch (step.kind) {
    case "generate":
      return <GenerateView {...step.view} />;
    case "improve":
      return <ImproveView {...step.view} />;
  }
}

/** Takes the place of a run while a prompt is worked on. Its children are notices. */
export function PromptFrame(props: PromptPanel & { children: ComponentChildren }): VNode {
  const { children, ...panel } = props;
  const { prompt, act } = panel;
  return (
    <PromptContext.Provider value={panel}>
      <main class="panel" data-step={prompt.step.kind}>
        <header class="title-bar">
          <div class="title">
            <h1>{TITLES[prompt.step.kind]}</h1>
            <span class="muted" role="heading" aria-level={2}>
              {prompt.name}
            </span>
          </div>
          {prompt.hasResults && (
            <Button
              look="secondary"
              icon="arrow-left"
              title="Show the prompt's last run. The work here is kept."
              onClick={() => act({ method: "showResults" })}
            >
              Results
            </Button>
          )}
        </header>
        <FaultNotice />
        {children}
        <div class="prompt-step" key={prompt.prompt}>
          <StepView step={prompt.step} />
        </div>
      </main>
    </PromptContext.Provider>
  );
}
