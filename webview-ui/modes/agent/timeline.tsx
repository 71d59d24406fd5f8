import type { VNode } from "preact";
import { type AgentFault, plural, type Step } from "../../../src/protocol/results";
import { Icon } from "../../components/icon";
import { Section } from "../../components/section";
import { Cut } from "../../components/text-box";
import { RowText } from "../../text/row-text";

function FaultLine({ fault: { level, message } }: { fault: AgentFault }): VNode {
  return (
    <div class="notice">
      {level === "fail" ? (
        <Icon name="error" tone="bad" label="Fails the row" />
      ) : (
        <Icon name="warning" tone="warning" label="Warning" />
      )}
      <p>{message}</p>
    </div>
  );
}

export function Outcome({
  label,
  text,
}: {
  label: string;
  text: string | undefined;
}): VNode | null {
  if (text === undefined) return null;
  return <RowText text={text} label={label} />;
}

export function CallText({ step: { tool, arguments: given } }: { step: Step }): VNode {
  return (
    <Cut class="call">
      <strong>{tool === "" ? <em>No name</em> : tool}</strong> {given}
    </Cut>
  );
}

function Entry(props: { step: Step; number: number; faults: AgentFault[] }): VNode {
  const { step, number, faults } = props;
  return (
    <li class="timeline-step" aria-label={`Step ${number}`}>
      <span class="timeline-number">{number}</span>
      <div class="timeline-body">
        {step.text !== undefined && (
          <Cut class="timeline-message">
            <Icon name="comment" tone="muted" label="Message" /> {step.text}
          </Cut>
        )}
        {step.withPrevious && <p class="muted">In the same message as step {number - 1}:</p>}
        {(step.tool ?? step.arguments) !== undefined && <CallText step={step} />}
        <Outcome label="Result" text={step.result} />
        <Outcome label="Error" text={step.error} />
        {faults.map((fault, index) => (
          <FaultLine key={index} fault={fault} />
        ))}
      </div>
    </li>
  );
}

export function Timeline({ steps, faults }: { steps: Step[]; faults: AgentFault[] }): VNode | null {
  const calls = steps.filter(({ tool }) => tool !== undefined).length;
  // The diff against the expected calls tells of the trajectory.
  const ofTrace = faults.filter(({ step, check }) => step === undefined && check !== "trajectory");
  if (steps.length === 0 && ofTrace.length === 0) return null;
  return (
    <Section title="Steps" aside={<span class="muted">{plural(calls, "tool call")}</span>}>
      <ol class="timeline">
        {steps.map((step, index) => (
          <Entry
            key={index}
            step={step}
            number={index + 1}
            faults={faults.filter((fault) => fault.step === index + 1)}
          />
        ))}
      </ol>
      {ofTrace.map((fault, index) => (
        <FaultLine key={index} fault={fault} />
      ))}
    </Section>
  );
}
