import { Fragment, type VNode } from "preact";
import { type Answer, type Exchange, formatDuration, plural } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Notice } from "../components/notice";
import { Section } from "../components/section";

function Verbatim({ caption, text }: { caption: string; text: string }): VNode {
  return (
    <figure class="verbatim">
      <figcaption>{caption}</figcaption>
      <pre class="text">{text}</pre>
    </figure>
  );
}

function describeAnswer({ sample, cached, durationMs, attempts }: Answer, samples: number): string {
  const usage = attempts.at(-1)?.usage;
  return [
    samples > 1 && `sample ${sample + 1}`,
    cached ? "from the cache" : formatDuration(durationMs),
    usage && `${plural(usage.inputTokens, "token")} in, ${usage.outputTokens} out`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function Reply({ answer, samples }: { answer: Answer; samples: number }): VNode {
  return (
    <>
      {answer.attempts.map(({ repairPrompt, reply, problem, mended }, index) => (
        <Fragment key={index}>
          {repairPrompt !== undefined && <Verbatim caption="repair request" text={repairPrompt} />}
          {reply !== undefined && (
            <Verbatim caption={describeAnswer(answer, samples)} text={reply} />
          )}
          {mended && <Notice kind="info">This was not strict JSON; its syntax was mended.</Notice>}
          {problem !== undefined && <Notice kind="warning">{problem}</Notice>}
        </Fragment>
      ))}
    </>
  );
}

export function ExchangeList({ exchanges }: { exchanges: Exchange[] }): VNode {
  return (
    <>
      {exchanges.map(({ title, request, answers }) => {
        const suffix = exchanges.length > 1 ? `, ${title}` : "";
        return (
          <Fragment key={title}>
            <Disclosure title={`Exact request${suffix}`}>
              {request.messages.map(({ role, content }, index) => (
                <Verbatim key={index} caption={role} text={content} />
              ))}
              <Verbatim caption="reply schema" text={JSON.stringify(request.schema, null, 2)} />
            </Disclosure>
            <Disclosure title={`Raw reply${suffix}`}>
              {answers.map((answer) => (
                <Reply key={answer.sample} answer={answer} samples={answers.length} />
              ))}
            </Disclosure>
          </Fragment>
        );
      })}
    </>
  );
}

export function Exchanges({ exchanges }: { exchanges: Exchange[] }): VNode {
  return (
    <Section title="Judge calls">
      <ExchangeList exchanges={exchanges} />
    </Section>
  );
}
