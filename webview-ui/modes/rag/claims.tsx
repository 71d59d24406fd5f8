import type { VNode } from "preact";
import type { Claim } from "../../../src/protocol/results";
import { Section } from "../../components/section";
import type { MarkedSpan } from "../../text/marks";
import { answerPieces } from "./answer-pieces";
import { Evidence } from "./evidence";

/** The answer, with each unsupported claim underlined and numbered as in the list. */
export function markUnsupported(answer: string, claims: Claim[]): MarkedSpan[] {
  return answerPieces(answer, claims).map(({ text, unsupported, ends }) => ({
    text,
    mark: unsupported ? { tag: "mark", claims: ends } : undefined,
  }));
}

export function Claims({ claims, samples }: { claims: Claim[]; samples: number }): VNode {
  const supported = claims.filter((claim) => claim.supported).length;
  const count = (
    <span class="muted">
      {supported} of {claims.length} supported
      {samples > 1 && ", in the sample nearest the verdict"}
    </span>
  );
  return (
    <Section title="Claims" aside={count}>
      <ul class="evidence-list">
        {claims.map((claim, index) => (
          <Evidence
            key={index}
            number={index + 1}
            holds={claim.supported}
            verdict={claim.supported ? "Supported" : "Unsupported"}
            finding={claim}
          >
            {!claim.supported && !claim.span && (
              <span class="muted">Not marked: the judge's quote is not in the output</span>
            )}
          </Evidence>
        ))}
      </ul>
    </Section>
  );
}
