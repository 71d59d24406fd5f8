import assert from "node:assert/strict";
import { keyNeed } from "../../../src/app/models/connect";
import { checkModel } from "../../../src/app/models/health";
import { readToolList } from "../../../src/core/datasets/shapes/reading/tool-definitions";
import { parseTemplate } from "../../../src/core/prompts/parse-template";
import { numberedRows } from "../support/judging";
import { freshModel, KEY, replies, SCHEMA, useSimulation, VERDICT } from "./simulation";
import {
  ADDRESS,
  answering,
  ask,
  BEDROCK_BLOCKS,
  PIXELS,
  PLACE,
  QUESTION,
  TOOLS,
  withImage,
} from "./tool-talk";

const ARN = "arn:aws:bedrock:eu-west-3:123456789012:application-inference-profile/abc";

const aws = (status: number, kind: string, message: string) => ({
  status,
  headers: { "x-amzn-ErrorType": `${kind}Exception` },
  body: { message },
});

describe("Amazon Bedrock", () => {
  const bench = useSimulation();

  it("asks a judge through Converse, with each field in its group", async () => {
    const usage = {
      inputTokens: 3,
      outputTokens: 5,
      cacheReadInputTokens: 10,
      cacheWriteInputTokens: 100,
    };
    const params = {
      temperature: 0,
      inferenceConfig: { topP: 1 },
      top_k: 2,
      outputConfig: { effort: "low" },
    };
    const reply = await bench.call("bedrock:us.m-v1:0", replies.bedrock({ usage }), {
      params,
      maxTokens: 50,
    });
    const { url, headers, body } = bench.sent();
    assert.deepEqual(
      [url, headers.authorization],
      ["/model/us.m-v1%3A0/converse", `Bearer ${KEY}`],
    );
    const jsonSchema = { name: "judgment", schema: JSON.stringify(SCHEMA) };
    assert.deepEqual(body, {
      system: [{ text: "Judge." }],
      messages: [{ role: "user", content: [{ text: "The row." }] }],
      inferenceConfig: { temperature: 0, topP: 1, maxTokens: 50 },
      additionalModelRequestFields: { top_k: 2 },
      outputConfig: {
        effort: "low",
        textFormat: { type: "json_schema", structure: { jsonSchema } },
      },
    });
    assert.deepEqual(reply, {
      text: VERDICT,
      usage: { inputTokens: 113, outputTokens: 5, cacheReadTokens: 10, cacheWriteTokens: 100 },
    });
  });

  it("puts an ARN into one segment of the path", async () => {
    await bench.call(`bedrock:${ARN}`, replies.bedrock());
    assert.equal(
      bench.sent().url,
      "/model/arn%3Aaws%3Abedrock%3Aeu-west-3%3A123456789012%3Aapplication-inference-profile%2Fabc/converse",
    );
  });

  it("sends tools and images, and then the signed thinking with the results in one turn", async () => {
    const request = { messages: [QUESTION, withImage()], tools: TOOLS };
    const reply = await ask(bench, "bedrock", { ...request, toolChoice: "required" });
    assert.deepEqual(bench.sent().body.toolConfig, {
      toolChoice: { any: {} },
      tools: [
        {
          toolSpec: { name: "tides", description: "Today's tides.", inputSchema: { json: PLACE } },
        },
        { toolSpec: { name: "clock", inputSchema: { json: { type: "object", properties: {} } } } },
      ],
    });
    assert.deepEqual(readToolList(bench.sent().body.toolConfig.tools)[0].definition, TOOLS[0]);

    await ask(bench, "bedrock", {
      ...request,
      messages: [...request.messages, ...answering(reply)],
    });
    const image = { image: { format: "png", source: { bytes: PIXELS } } };
    const result = (toolUseId, text) => ({ toolResult: { toolUseId, content: [{ text }] } });
    assert.deepEqual(bench.sent().body.messages, [
      {
        role: "user",
        content: [{ text: QUESTION.content }, { text: "Is this" }, image, { text: " Oban?" }],
      },
      { role: "assistant", content: BEDROCK_BLOCKS },
      { role: "user", content: [result("t1", "Result of tides"), result("t2", "Result of clock")] },
    ]);
  });

  it("fails a row whose image is an address, before any call", async () => {
    await assert.rejects(
      ask(bench, "bedrock", { messages: [withImage(ADDRESS)] }),
      /never fetches/,
    );
    assert.equal(bench.server.requests.length, 0);
  });

  for (const message of [
    "This model doesn't support the outputConfig field. Remove outputConfig and try again.",
    "The model returned the following errors: output_config.format: Extra inputs are not permitted",
  ]) {
    it(`asks by the prompt alone after "${message.slice(0, 50)}"`, async () => {
      bench.server.respond = ({ body }) => {
        if (body.outputConfig) return aws(400, "Validation", message);
        if (!body.inferenceConfig) return replies.bedrock();
        return aws(400, "Validation", "This model doesn't support the temperature field.");
      };
      const judge = {
        model: freshModel("bedrock"),
        baseUrl: bench.origin(),
        params: { temperature: 0 },
      };
      const { summary, view } = await bench.judge(numberedRows(1), { judge });
      assert.deepEqual([summary.scored, view.overview().notices.length], [1, 2]);
    });
  }

  const stopped = (stopReason) => replies.bedrock({ stopReason });
  for (const [code, remedy, answer, said] of [
    [
      "rate-limit",
      "retry",
      aws(429, "Throttling", "Too many tokens, please wait before trying again."),
      /Too many/,
    ],
    ["quota", "stop-run", aws(429, "Throttling", "Too many tokens per day, please wait."), /daily/],
    ["rate-limit", "retry", aws(400, "ServiceQuotaExceeded", "Over."), /quota/],
    ["overloaded", "retry", aws(429, "ModelNotReady", "Wait."), /not ready/],
    ["overloaded", "retry", aws(503, "ServiceUnavailable", "Wait."), /overloaded/],
    ["server", "retry", aws(424, "ModelError", "Oh."), /failed/],
    ["server", "retry", aws(408, "ModelTimeout", "Slow."), /Slow/],
    [
      "auth",
      "stop-run",
      { status: 403, body: { Message: "Authentication failed." } },
      /Authentication failed/,
    ],
    [
      "model-not-found",
      "stop-run",
      aws(400, "Validation", "The provided model identifier is invalid."),
      /AWS_REGION/,
    ],
    [
      "model-not-found",
      "stop-run",
      aws(400, "Validation", "Invocation of model ID m with on-demand throughput isn’t supported."),
      /starts with global/,
    ],
    [
      "too-long",
      "fail-row",
      aws(400, "Validation", "Input is too long for requested model."),
      /too long/,
    ],
    ["cut-off", "fail-row", stopped("max_tokens"), /maxTokens/],
    ["refused", "fail-row", stopped("guardrail_intervened"), /guardrail/],
    ["refused", "fail-row", stopped("content_filtered"), /filter/],
    ["unfinished", "retry", stopped("malformed_model_output"), /malformed/],
  ] as const) {
    it(`reads ${said.source} as ${code}`, async () => {
      const error = await bench.failure("bedrock:m", answer);
      assert.deepEqual([error.code, error.remedy], [code, remedy]);
      assert.match(error.message, said);
    });
  }

  it("is checked with a request that no model can run", async () => {
    const check = (answer) => {
      bench.server.respond = () => answer;
      return checkModel({ model: "bedrock:m", baseUrl: bench.origin() }, { key: async () => KEY });
    };
    assert.equal((await check(aws(400, "Validation", "1 validation error detected"))).ok, true);
    assert.deepEqual(bench.sent().body, { messages: [], inferenceConfig: { maxTokens: 0 } });
    assert.equal((await check(aws(403, "AccessDenied", "No."))).code, "auth");
    assert.equal((await check({ status: 400, body: "Some other server" })).ok, false);
  });

  it("takes its model and parameters from a prompt file", async () => {
    const text =
      "---\nmodel: bedrock/us.m-v1:0\nmax_tokens: 9\ntop_p: 0.5\nstop: END\n---\n{{input}}";
    const { template } = await parseTemplate("p.prompt.md", text);
    assert.equal(template.model, "bedrock:us.m-v1:0");
    assert.deepEqual(template.params("bedrock"), {
      maxTokens: 9,
      topP: 0.5,
      stopSequences: ["END"],
    });
  });

  describe("regions", () => {
    const { AWS_REGION, AWS_DEFAULT_REGION } = process.env;
    function setVariables(values) {
      for (const name of ["AWS_REGION", "AWS_DEFAULT_REGION"]) {
        if (values[name] === undefined) delete process.env[name];
        else process.env[name] = values[name];
      }
    }
    afterEach(() => setVariables({ AWS_REGION, AWS_DEFAULT_REGION }));

    it("come from the ARN, or else the environment", () => {
      const both = { AWS_REGION: "us-gov-west-1", AWS_DEFAULT_REGION: "ap-south-1" };
      for (const [model, variables, region] of [
        ["m", {}, "us-east-1"],
        ["m", { AWS_DEFAULT_REGION: "ap-south-1" }, "ap-south-1"],
        ["m", both, "us-gov-west-1"],
        [ARN, both, "eu-west-3"],
      ]) {
        setVariables(variables);
        const { origin, official } = keyNeed({ model: `bedrock:${model}` });
        assert.deepEqual(
          [origin, official],
          [`https://bedrock-runtime.${region}.amazonaws.com`, true],
        );
      }
      setVariables({ AWS_REGION: "elsewhere.example/" });
      assert.throws(() => keyNeed({ model: "bedrock:m" }), /AWS_REGION is not a region/);
    });

    it("do not make a lookalike official", () => {
      for (const baseUrl of [
        "https://bedrock-runtime.s3-us-west-2.amazonaws.com",
        "https://bedrock-runtime.us-east-1.amazonaws.com.example",
        "http://bedrock-runtime.us-east-1.amazonaws.com",
      ]) {
        assert.equal(keyNeed({ model: "bedrock:m", baseUrl }).official, false, baseUrl);
      }
    });
  });
});
