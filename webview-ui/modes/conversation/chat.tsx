import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import {
  type ChatTurn,
  plural,
  type RowContent,
  type Step,
  type TurnAtFault,
  turnsOf,
} from "../../../src/protocol/results";
import { Button } from "../../components/button";
import { Disclosure } from "../../components/disclosure";
import { Icon } from "../../components/icon";
import { Section } from "../../components/section";
import { MessageBox } from "../../detail/stored-message";
import { TextSection } from "../../detail/text-section";
import { RowText } from "../../text/row-text";
import { CallText, Outcome } from "../agent/timeline";

const ENDINGS = {
  user: "The simulated user ended the chat.",
  "turn-limit": "The chat was stopped at the turn limit.",
};

function ChatStep({ step }: { step: Step }): VNode {
  return (
    <>
      {step.text !== undefined && <RowText text={step.text} />}
      {(step.tool ?? step.arguments ?? step.result ?? step.error) !== undefined && (
        <div class="chat-call timeline-body">
          {(step.tool ?? step.arguments) !== undefined && <CallText step={step} />}
          <Outcome label="Result" text={step.result} />
          <Outcome label="Error" text={step.error} />
        </div>
      )}
    </>
  );
}

function Words({ said }: Pick<ChatTurn, "said">): VNode | null {
  return said ? <MessageBox message={said} /> : null;
}

function nameOf({ speaker, said }: ChatTurn): string {
  if (speaker === "assistant") return "Assistant";
  return said && said.role !== "user" ? said.role : "User";
}

function Turn({ turn, fault }: { turn: ChatTurn; fault: TurnAtFault | undefined }): VNode {
  const { speaker, number, said, steps } = turn;
  if (speaker === "system") {
    return (
      <li>
        <Disclosure title="System message">
          <Words said={said} />
        </Disclosure>
      </li>
    );
  }
  const atFault = fault?.turn === number ? fault : undefined;
  return (
    <li
      class={`chat-turn chat-${speaker}${atFault ? " chat-fault" : ""}`}
      aria-label={`Turn ${number}, ${nameOf(turn)}${atFault ? ", at fault" : ""}`}
      tabIndex={atFault && -1}
    >
      <span class="speaker ellipsis">
        {number} · {nameOf(turn)}
      </span>
      {steps.map((step, index) => (
        <ChatStep key={index} step={step} />
      ))}
      <Words said={said} />
      {atFault && (
        <div class="notice">
          <Icon name="error" tone="bad" />
          <p dir="auto">
            <strong>At fault.</strong> {atFault.reason}
          </p>
        </div>
      )}
    </li>
  );
}

export function Chat({ content, fault }: { content: RowContent; fault?: TurnAtFault }): VNode {
  const list = useRef<HTMLOListElement>(null);
  const turns = turnsOf(content);
  const { scenario, persona, endedBy } = content.chat ?? {};
  const goToFault = (): void => list.current?.querySelector<HTMLElement>(".chat-fault")?.focus();
  const aside = fault ? (
    <Button onClick={goToFault}>Turn {fault.turn} is at fault</Button>
  ) : (
    <span class="muted">{plural(turns.filter(({ number }) => number).length, "turn")}</span>
  );
  return (
    <>
      <TextSection title="Scenario" text={scenario} />
      <TextSection title="Persona" text={persona} />
      <Section title="Conversation" aside={aside}>
        <ol ref={list} class="chat">
          {turns.map((turn, index) => (
            <Turn key={index} turn={turn} fault={fault} />
          ))}
        </ol>
        {endedBy && <p class="muted">{ENDINGS[endedBy]}</p>}
      </Section>
    </>
  );
}
