// A promptfoo config as a suite, and as the prompts and targets of its variants.

import { basename, dirname, resolve } from "node:path";
import { digest } from "../../core/hash";
import { canonicalJson } from "../../core/json";
import { namesJudge } from "../../core/jury/members";
import { type Config, parseConfig } from "../../core/promptfoo/config";
import type { Addresses } from "../../core/promptfoo/environment";
import { type ConfigPrompt, readPrompts, templateOf } from "../../core/promptfoo/prompts";
import {
  modelNameOf,
  type Provider,
  readProviders,
  targetOf,
} from "../../core/promptfoo/providers";
import { suiteOf } from "../../core/promptfoo/suite";
import type { ProviderSteps } from "../../core/promptfoo/test";
import { readTests } from "../../core/promptfoo/tests";
import { mergedSuite, type SuiteLayers } from "../../core/suite/resolve";
import type { Suite } from "../../core/suite/schema";
import type { TargetSpec } from "../../core/targets/variant";
import type { LoadedPrompt } from "../prompts/load-prompt";
import { filesBeside, type ProjectPlace } from "./project-files";

/** `.env` belongs to the workspace, so it chooses no address. */
const addresses: Addresses = (name) => process.env[name]?.trim();

export interface ProjectPrompt extends LoadedPrompt {
  name: string;
  written: ConfigPrompt;
}

export interface ProjectTarget {
  name: string | undefined;
  target: TargetSpec;
  steps: ProviderSteps;
  /** Of what it sends, where the target alone does not tell. */
  fingerprint: string | undefined;
}

export class Project {
  readonly folder: string;

  private constructor(
    readonly path: string,
    private readonly config: Config,
    /** What is found while it is read, and while its prompts are filled. */
    readonly notices: string[],
  ) {
    this.folder = dirname(path);
  }

  /** Undefined if the text is not that of a config. */
  static async parse(
    path: string,
    text: string,
    place: ProjectPlace,
  ): Promise<Project | undefined> {
    const notices: string[] = [];
    const notify = (notice: string): void =>
      void (notices.includes(notice) || notices.push(notice));
    const config = await parseConfig(basename(path), text, filesBeside({ ...place, path }), notify);
    return config && new Project(resolve(path), config, notices);
  }

  async suite(own: Suite | undefined): Promise<Suite> {
    return (await suiteOf(this.config, addresses, own)).suite;
  }

  /** Throws for a test that cannot be read, and for a grader that nothing takes the place of. */
  async requireUsable(layers: SuiteLayers): Promise<void> {
    const { faults, unjudged } = await suiteOf(this.config, addresses);
    const named = mergedSuite(layers);
    for (const role of ["judge", "embeddings"] as const) {
      const fault = faults[role];
      if (fault && named[role] === undefined && !(role === "judge" && named.jury)) throw fault;
    }
    // The offline heuristic would pass a test that no model has graded.
    if (unjudged && !namesJudge(named) && layers.defaultJudge === undefined) throw unjudged;
  }

  async holdsAllOutputs(): Promise<boolean> {
    return (await readTests(this.config)).records.every(({ test }) => test.output !== undefined);
  }

  async prompts(): Promise<ProjectPrompt[]> {
    const prompts = await readPrompts(this.config);
    return prompts.map((written) => {
      const { file, part, label, text, source, entry } = written;
      const name =
        label ?? [file === this.config.root.file ? [] : file, part ?? []].flat().join(" ");
      const template = templateOf(written, (variable) =>
        entry.notice(`Some tests have no "${variable}", so the prompt has nothing in its place.`),
      );
      const fingerprint = digest(canonicalJson([source.replaceAll("\r\n", "\n"), this.config.env]));
      return {
        name,
        written,
        path: resolve(this.folder, file),
        part,
        text,
        template,
        fingerprint,
        notices: [],
      };
    });
  }

  providers(): Promise<Provider[]> {
    return readProviders(this.config);
  }

  /** The provider that a flag means, by its label, its id or its model. */
  async providerCalled(name: unknown): Promise<Provider | undefined> {
    const providers = await this.providers().catch(() => []);
    return (
      providers.find(({ label }) => label !== undefined && label === name) ??
      providers.find((one) => one.id === name || modelNameOf(one) === name)
    );
  }

  /** Undefined where the provider lists the prompts that it answers, and this is not among them. */
  async target(
    provider: Provider,
    prompt: LoadedPrompt | ProjectPrompt | undefined,
  ): Promise<ProjectTarget | undefined> {
    const written = prompt && "written" in prompt ? prompt.written : undefined;
    const listed = provider.entry.at("prompts");
    if (
      written &&
      listed.isGiven &&
      !listed.items.some((one) => isCalled(written, one.text() ?? ""))
    )
      return undefined;
    const { target, steps } = await targetOf(provider, addresses, written?.entry.at("config"));
    const { input, ...reading } = steps;
    const parts = canonicalJson({ ...reading, sent: input && provider.entry.at("config").value });
    return {
      name: provider.label,
      target,
      steps,
      fingerprint: parts === "{}" ? undefined : digest(parts),
    };
  }
}

/** A name that ends in `*` is a prefix, and so is one that a colon follows. */
function isCalled({ label, source, entry }: ConfigPrompt, wanted: string): boolean {
  const prefix = wanted.endsWith("*") ? wanted.slice(0, -1) : `${wanted}:`;
  return [label ?? source, entry.at("id").text()].some(
    (name) => name === wanted || name?.startsWith(prefix),
  );
}
