import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type ClassificationModel,
  describeClassFilter,
  type Figure,
  formatCount,
  NO_KNOWN_CLASS,
  plural,
} from "../../src/protocol/results";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { usePanel } from "../panel-context";
import { ConfusionMatrix } from "./confusion-matrix";
import { useClassFilter } from "./use-class-filter";

/** A matrix of more classes is hard to take in, so the confusions lead. */
const FEW_CLASSES = 6;
/** A matrix has a cell for each pair of classes, which takes too long to draw beyond this. */
const MOST_IN_MATRIX = 150;
const FEW_CONFUSIONS = 8;
const MOST_LISTED = 500;

export function ClassBreakdown(): VNode | null {
  const model = usePanel().run.model.classification;
  if (!model) return null;
  const { length } = model.names;
  return (
    <div class="classes">
      {length <= FEW_CLASSES ? <ConfusionMatrix {...model} /> : <Confusions {...model} />}
      {length > FEW_CLASSES && length <= MOST_IN_MATRIX && (
        <Disclosure title={`Confusion matrix of ${length} classes`}>
          <ConfusionMatrix {...model} />
        </Disclosure>
      )}
      <Disclosure title="Precision and recall by class" startOpen>
        <ClassTable {...model} />
      </Disclosure>
    </div>
  );
}

function Confusions({ confusions }: ClassificationModel): VNode {
  const toggle = useClassFilter();
  const [unfolded, setUnfolded] = useState(false);
  if (confusions.length === 0) return <p class="muted">No scored row got a wrong class.</p>;
  const shown = confusions.slice(0, unfolded ? MOST_LISTED : FEW_CONFUSIONS);
  return (
    <>
      <p class="muted">
        Most common confusions, expected → got.{" "}
        {confusions.length > FEW_CONFUSIONS && (
          <Button onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? "Fewer" : `${formatCount(confusions.length - FEW_CONFUSIONS)} more`}
          </Button>
        )}
      </p>
      <ul class="class-list" aria-label="Most common confusions">
        {shown.map((cell) => (
          <li key={JSON.stringify([cell.expected, cell.actual])}>
            <button {...toggle(cell)} title={`List the rows that ${describeClassFilter(cell)}`}>
              <span class="ellipsis">{cell.expected}</span> →{" "}
              <span class="ellipsis">{cell.actual ?? <em>{NO_KNOWN_CLASS}</em>}</span>
              <span class="number muted">{plural(cell.rows, "row")}</span>
            </button>
          </li>
        ))}
        {unfolded && <NotShown count={confusions.length - shown.length} />}
      </ul>
    </>
  );
}

function NotShown({ count }: { count: number }): VNode | null {
  if (count <= 0) return null;
  return <li class="muted">An export as JSON has the other {formatCount(count)}.</li>;
}

function Share({ figure }: { figure: Figure | undefined }): VNode {
  return (
    <td>
      {figure?.text ?? "–"}
      {figure?.range && <small class="muted">{figure.range}</small>}
    </td>
  );
}

function ClassTable({ classes }: ClassificationModel): VNode {
  const toggle = useClassFilter();
  return (
    <div class="class-list">
      <table class="figures" aria-label="Precision and recall by class">
        <thead>
          <tr>
            <th scope="col">Weakest first</th>
            <th
              scope="col"
              title="Of the outputs that name the class, the share that is right, with its 95% interval"
            >
              Precision
            </th>
            <th
              scope="col"
              title="Of the rows that expect the class, the share that got it, with its 95% interval"
            >
              Recall
            </th>
            <th scope="col">F1</th>
            <th scope="col">Rows</th>
          </tr>
        </thead>
        <tbody>
          {classes.slice(0, MOST_LISTED).map(({ name, precision, recall, f1, support }) => (
            <tr key={name}>
              <th scope="row">
                <button {...toggle({ expected: name })} title={`List the rows that expect ${name}`}>
                  {name}
                </button>
              </th>
              <Share figure={precision} />
              <Share figure={recall} />
              <Share figure={f1} />
              <td class="muted">{formatCount(support)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <ul>
        <NotShown count={classes.length - MOST_LISTED} />
      </ul>
    </div>
  );
}
