import * as z from "zod";
import type { SuiteRules } from "../../judging/mode";
import { wholeNumber, yesOrNo } from "../../suite/value-schemas";

const levelSchema = z.enum(["fail", "warn", "off"], "must be fail, warn or off");

function level(fault: string, byDefault: string): z.ZodOptional<typeof levelSchema> {
  return levelSchema.optional().describe(`${fault} Default: ${byDefault}.`);
}

const UNLESS_RECOVERED = "fail, or warn where the agent got an error and put the call right";

const checksSchema = z.strictObject(
  {
    malformedCall: level("A call has no name, or its arguments are not JSON.", UNLESS_RECOVERED),
    unknownTool: level("A call names a tool that is not in the row's tools.", UNLESS_RECOVERED),
    missingArguments: level("A call lacks an argument that its tool requires.", UNLESS_RECOVERED),
    repeatedCall: level("A call is made again, with the same arguments and outcome.", "warn"),
    toolError: level("A tool answered with an error.", "warn"),
    stepBudget: level("There are more tool calls than maxSteps.", "fail"),
    stepLimit: level("A target was still calling tools at the suite's top-level maxSteps.", "fail"),
    expectedToolUnused: level("A tool of expected_steps was never called.", "fail"),
    noFinalAnswer: level("The agent gave no final answer.", "warn"),
    trajectory: level("The calls do not match expected_steps.", "fail"),
  },
  "must give each check a level, such as { toolError: fail }",
);

const matchSchema = z.enum(
  ["exact", "in-order", "any-order"],
  "must be exact, in-order or any-order",
);

const agentSchema = z
  .strictObject(
    {
      maxSteps: wholeNumber(1, 10_000)
        .optional()
        .describe("The most tool calls that a row may make. Default: no limit."),
      match: matchSchema
        .optional()
        .describe(
          "How the calls must match expected_steps. Only exact forbids extra calls. Default: in-order.",
        ),
      matchArguments: yesOrNo
        .optional()
        .describe("Whether a call must have the arguments of its expected step. Default: true."),
      checks: checksSchema
        .optional()
        .describe("What a fault does: fail scores the row 0, warn only shows it, off ignores it."),
    },
    "must hold keys, such as { maxSteps: 10 }",
  )
  .refine(
    ({ maxSteps, checks }) => maxSteps !== undefined || (checks?.stepBudget ?? "off") === "off",
    {
      path: ["checks", "stepBudget"],
      error: "needs a budget. Set agent.maxSteps",
    },
  );

export type AgentSettings = z.infer<typeof agentSchema>;
export type AgentCheck = keyof z.infer<typeof checksSchema>;
export type CheckLevel = z.infer<typeof levelSchema>;
export type TrajectoryMatch = z.infer<typeof matchSchema>;

export const AGENT_CHECKS = checksSchema.keyof().options;

const keys = { agent: agentSchema.optional().describe("How an agent's steps are checked.") };

export const agentSuite: SuiteRules<typeof keys, { agent?: AgentSettings }> = {
  keys,
  settings: ({ agent }) => ({ agent }),
  keysAt: (path) => (path.length === 1 ? Object.keys(agentSchema.shape) : AGENT_CHECKS),
};
