import type { VNode } from "preact";
import type { RowRecord } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";
import { ExchangeList } from "./exchanges";
import { Reasons } from "./reasons";
import { OutcomeNotices } from "./row-notices";
import { AssessmentTitle } from "./verdict-sections";

/** `hash` is that of the newest verdict's text. */
export function EarlierVerdicts({ records, hash }: { records: RowRecord[]; hash: string }): VNode {
  return (
    <Section title="Earlier verdicts">
      {records.map((record, index) => {
        const { outcome, exchanges } = record;
        const number = records.length - index;
        const name = `Verdict ${number}${record.hash === hash ? "" : ", on other text"}`;
        const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
        const title = verdict ? (
          <AssessmentTitle title={name} assessment={verdict} />
        ) : (
          `${name}: no score`
        );
        return (
          <Disclosure key={number} title={title}>
            <OutcomeNotices outcome={outcome} />
            {verdict && <Reasons assessment={verdict} />}
            <ExchangeList exchanges={exchanges} />
          </Disclosure>
        );
      })}
    </Section>
  );
}
