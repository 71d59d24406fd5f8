import type { RunView } from "../../app";
import { type FailureCount, type FailureGroup, sizeOf } from "../../core/failures/groups";
import { isNamed, OTHER } from "../../core/failures/modes";
import type { FailureChanges, RunFailures } from "../../core/failures/report";
import { comparesAnswers } from "../../core/judging/mode";
import { MODES } from "../../core/modes/modes";
import {
  describeCount,
  describeFailed,
  describeUnsorted,
  describeUnsortedRuns,
} from "../../core/view-models/failures";
import type { ShownCount, ShownFailureChanges, ShownFailures } from "../../protocol/failures";
import type { FailureRows, FailuresRequest, PanelResult } from "../../protocol/messages";
import type { Dataset } from "../datasets/dataset";
import { Failures } from "../failures/failures";
import { attempt } from "../messages";
import type { Services } from "../services";
import type { Bases } from "./bases";

/** Answers what the page asks about a run's failure modes. */
export class FailuresFeed {
  private readonly failures: Failures;

  constructor(
    dataset: Dataset,
    private readonly view: RunView,
    services: Services,
    private readonly bases: Bases,
  ) {
    this.failures = new Failures(dataset, view, services);
  }

  async answer(request: FailuresRequest): Promise<PanelResult> {
    const { failures, view, bases } = this;
    if (view.isRunning) return null;
    switch (request.method) {
      case "failures":
        return shownFailures(await failures.read(), view);
      case "failureChanges": {
        const changes = await failures.changesFrom(await bases.get(request.baseId));
        return changes ? shownChanges(changes) : null;
      }
      case "sortFailures": {
        const { baseId, startOver } = request;
        const base = baseId === undefined ? undefined : await bases.get(baseId);
        void attempt(() => failures.offer({ base, startOver }));
        return null;
      }
      case "useFailure":
        void attempt(() => failures[request.action](request.id));
        return null;
    }
  }

  /** The very rows that were counted. */
  async idsOf(which: FailureRows): Promise<Set<string>> {
    if ("baseId" in which) {
      const changes = await this.failures.changesFrom(await this.bases.get(which.baseId));
      return new Set(changes?.modes.find(({ id }) => id === which.id)?.[which.side].rows);
    }
    const read = await this.failures.read();
    if ("left" in which) return new Set(read[which.left]);
    return new Set(read.modes.find(({ id }) => id === which.id)?.rows);
  }
}

/** One that code found has a statement once a mode of the writer's is merged into it. */
function isByWriter(mode: FailureGroup): boolean {
  return isNamed(mode) || mode.statement !== undefined;
}

function shownCount(count: FailureCount): ShownCount {
  const { rows, exact, estimate } = count;
  return { text: describeCount(count), rows: rows.length, exact, estimated: estimate !== null };
}

function shownFailures(failures: RunFailures, { header }: RunView): ShownFailures {
  const { failed, named, modes, unsorted, edited } = failures;
  const left = describeUnsorted(failures);
  const takesStatements = !comparesAnswers(MODES[header.settings.mode]);
  const hasPrompt = header.subject?.prompt !== undefined;
  const shown = modes.filter((mode) => named && (mode.id !== OTHER.id || mode.rows.length > 0));
  return {
    headline: describeFailed(failures),
    failed,
    named,
    byWriter: modes.some(isByWriter),
    modes: shown.map((mode) => ({
      ...shownCount(mode),
      id: mode.id,
      name: mode.name,
      definition: mode.definition,
      share: sizeOf(mode) / Math.max(1, failed),
      isOther: mode.id === OTHER.id,
      hasStatement: takesStatements && isByWriter(mode),
    })),
    unsorted: left === undefined ? undefined : { rows: unsorted.length, text: left },
    edited: edited.length,
    hasPrompt,
    takesTests: hasPrompt && !header.settings.classify,
  };
}

function shownChanges(changes: FailureChanges): ShownFailureChanges {
  return {
    paired: changes.paired,
    modes: changes.modes.map(({ before, after, ...mode }) => ({
      ...mode,
      before: shownCount(before),
      after: shownCount(after),
    })),
    unsorted: describeUnsortedRuns(changes),
  };
}
