import { UserError } from "../../core/errors";
import { type Model, type ModelSpec, OFFLINE } from "../../core/models/model";
import { DEFAULT_MODE } from "../../core/modes/modes";
import { resolveSettings, type SuiteLayers } from "../../core/suite/resolve";
import { withAddress } from "../../core/suite/resolve-judges";
import type { Suite } from "../../core/suite/schema";
import { requirePrices } from "../../engine/calls/budget";
import { textSource } from "../datasets/sources";
import { type Connection, connectJudges } from "../models/connect";
import { planRun, type RunPlan } from "../plan/plan";
import type { DatasetRequest, TaskContext } from "../run/task";
import type { Workspace } from "../workspace/workspace";
import type { Quota } from "./call-quota";
import type { Order, OrderSettings } from "./jobs";

interface Judge {
  overrides: Suite;
  /** It and its fallbacks. */
  models: Model[];
  connection: Connection;
}

export interface JudgesSetup {
  /** The first is the default. */
  names: [string, ...string[]];
  /** Asked in turn when any of them fails. */
  fallback?: string[];
  /** How calls are made. Its `baseUrl` serves the first judge, and every compatible server. */
  operator: Suite;
  connectionOf: (judge: ModelSpec) => Connection;
  workspace: Workspace;
  quota: Pick<Quota, "take">;
}

/** The judges that the operator named. Others choose among them by name, and can add none. */
export class Judges {
  private constructor(
    private readonly judges: Map<string, Judge>,
    private readonly setup: JudgesSetup,
  ) {}

  /** Makes no call. Throws a `UserError` where an address, a key or a price is missing. */
  static async connect(setup: JudgesSetup): Promise<Judges> {
    const { names, operator, connectionOf } = setup;
    const located = (model: string): Pick<ModelSpec, "model" | "baseUrl"> =>
      withAddress(model, { overrides: operator });
    const judges = new Map<string, Judge>();
    for (const model of names) {
      const judge = model === names[0] ? { model, baseUrl: operator.baseUrl } : located(model);
      const fallback = setup.fallback?.filter((other) => other !== model).map(located);
      const overrides = { ...operator, baseUrl: undefined, judge, fallback };
      const { settings, calls } = resolveSettings({ overrides }, DEFAULT_MODE);
      const connection = connectionOf(settings.judge);
      const models = await connectJudges(settings, connection);
      requirePrices(calls, models);
      const connected: Connection["connected"] = (spec) =>
        models.find(({ name }) => name === spec.model);
      judges.set(model, { overrides, models, connection: { ...connection, connected } });
    }
    return new Judges(judges, setup);
  }

  get names(): [string, ...string[]] {
    return this.setup.names;
  }

  /** Those of every judge and fallback, as their limiters know them. */
  get endpoints(): string[] {
    const models = [...this.judges.values()].flatMap((judge) => judge.models);
    return [...new Set(models.map(({ endpoint }) => endpoint))];
  }

  layersFor({ judge, ...suite }: OrderSettings): SuiteLayers {
    return { suite, overrides: this.find(judge).overrides };
  }

  async plan({ name, text, settings }: Order): Promise<RunPlan> {
    return await planRun({ ...this.layersFor(settings), source: textSource(name, text) });
  }

  /** Every call is charged to the owner's quota. */
  contextFor(
    judge = this.names[0],
    owner: string,
    quota = this.setup.quota,
  ): TaskContext & { workspace: Workspace } {
    const permit = judge === OFFLINE ? undefined : () => quota.take(owner);
    return { connection: this.find(judge).connection, workspace: this.setup.workspace, permit };
  }

  requestFor(
    { name, text, settings }: Order,
    owner: string,
  ): DatasetRequest & { workspace: Workspace } {
    const context = this.contextFor(settings.judge, owner);
    return { ...this.layersFor(settings), ...context, source: textSource(name, text) };
  }

  private find(name = this.names[0]): Judge {
    const judge = this.judges.get(name);
    if (judge) return judge;
    throw new UserError(`This service has no such judge. Name one of: ${this.names.join(", ")}.`);
  }
}
