import type { VNode } from "preact";
import {
  type Message,
  type PlannedRequest,
  requestParts,
  requestTitle,
} from "../../src/protocol/preview";
import { Disclosure } from "../components/disclosure";
import { Icon } from "../components/icon";
import { TextAndImages } from "../components/text-and-images";

const ROLES = {
  system: { title: "System", icon: "gear" },
  user: { title: "User", icon: "account" },
  assistant: { title: "Assistant", icon: "hubot" },
  tool: { title: "Tool", icon: "tools" },
};

export function Messages({ messages }: { messages: Message[] }): VNode {
  return (
    <>
      {messages.map(({ role, toolCalls = [], ...message }, index) => (
        <section key={index} class={`preview-message ${role}`}>
          <h2>
            <Icon name={ROLES[role].icon} />
            {ROLES[role].title}
          </h2>
          <pre dir="auto">
            <TextAndImages message={message} />
          </pre>
          {toolCalls.map((call) => (
            <pre key={call.id}>{`${call.name}(${call.arguments})`}</pre>
          ))}
        </section>
      ))}
    </>
  );
}

/** The target's first request is the prompt, and is open. The others are a click away. */
export function Requests({ requests }: { requests: PlannedRequest[] }): VNode {
  return (
    <>
      {requests.map((request, index) => (
        <Disclosure key={index} title={requestTitle(request, requests)} startOpen={index === 0}>
          <Messages messages={request.messages} />
          {requestParts(request).map(({ title, json }) => (
            <Disclosure key={title} title={title}>
              <pre>{json}</pre>
            </Disclosure>
          ))}
        </Disclosure>
      ))}
    </>
  );
}
