import type { VNode } from "preact";
import { plural, type Step } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { TextBox } from "../components/text-box";

function StepText({ step, number }: { step: Step; number: number }): VNode {
  const lines = [
    step.text,
    step.arguments,
    step.result !== undefined && `Result: ${step.result}`,
    step.error !== undefined && `Error: ${step.error}`,
  ];
  return (
    <TextBox>
      <span class="speaker">
        {number}. {step.tool ?? "Message"}
      </span>
      {lines.filter(Boolean).join("\n")}
    </TextBox>
  );
}

interface StepsProps {
  noun: string;
  remark?: string;
  steps?: Step[];
}

export function Steps({ noun, remark = "not judged", steps = [] }: StepsProps): VNode | null {
  if (steps.length === 0) return null;
  return (
    <Disclosure title={`${plural(steps.length, noun)}, ${remark}`}>
      {steps.map((step, index) => (
        <StepText key={index} step={step} number={index + 1} />
      ))}
    </Disclosure>
  );
}
