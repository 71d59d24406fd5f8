// The bodies that the providers really send, checked by the compiler against each maker's own types.

import assert from "node:assert/strict";
import { join } from "node:path";
import ts from "typescript";
import { PROJECT_ROOT } from "../../harness/project";
import { SCHEMA, useSimulation } from "./simulation";
import {
  ADDRESS,
  answering,
  ask,
  CALLING_RESPONSE,
  PNG,
  QUESTION,
  TOOLS,
  withImage,
} from "./tool-talk";

const OPENAI = 'import("openai/resources/chat/completions").ChatCompletionCreateParamsNonStreaming';

const ON_WIRE = `type OnWire<T> = T extends Uint8Array ? string
  : T extends (infer Item)[] ? OnWire<Item>[]
  : T extends object ? { [Key in keyof T]: Key extends "json" | "input" ? T[Key] : OnWire<T[Key]> }
  : T;`;

const TYPES = {
  openai: OPENAI,
  azure: OPENAI,
  responses: 'import("openai/resources/responses/responses").ResponseCreateParamsNonStreaming',
  groq: 'import("groq-sdk/resources/chat/completions").ChatCompletionCreateParamsNonStreaming',
  anthropic: 'import("@anthropic-ai/sdk/resources/messages").MessageCreateParamsNonStreaming',
  // The model is in the path, and bytes go as base64.
  bedrock: 'Omit<OnWire<import("@aws-sdk/client-bedrock-runtime").ConverseRequest>, "modelId">',
  // The SDK has no type for a whole body, as it rearranges its own parameters. It has one for each field.
  gemini: `{
    contents: import("@google/genai").Content[];
    systemInstruction?: import("@google/genai").Content;
    tools?: import("@google/genai").Tool[];
    toolConfig?: { functionCallingConfig: Omit<import("@google/genai").FunctionCallingConfig, "mode"> & {
      mode: \`\${import("@google/genai").FunctionCallingConfigMode}\`;
    } };
    generationConfig: import("@google/genai").GenerationConfig;
  }`,
  // The server has two fields that its JavaScript client lacks.
  ollama: 'import("ollama").ChatRequest & { truncate: boolean; shift: boolean }',
};

/** For each API, a field of a tool, of an image and of a result, which the check must notice. */
const FIELDS = {
  openai: ["parameters", "image_url", "tool_call_id"],
  responses: ["parameters", "image_url", "call_id"],
  groq: ["parameters", "image_url", "tool_call_id"],
  anthropic: ["input_schema", "media_type", "tool_use_id"],
  bedrock: ["inputSchema", "bytes", "toolResult"],
  gemini: ["parametersJsonSchema", "inlineData", "functionResponse"],
  ollama: ["parameters", "images", "tool_name"],
};

/** The compiler's complaints about each source. */
function compile(sources: string[]): string[] {
  const folder = join(PROJECT_ROOT, "test").replaceAll("\\", "/");
  const files = new Map(sources.map((source, index) => [`${folder}/body-${index}.ts`, source]));
  const options = {
    strict: true,
    skipLibCheck: true,
    types: [],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => files.get(name) ?? ts.sys.readFile(name);
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  const program = ts.createProgram([...files.keys()], options, host);
  return [...files.keys()].map((name) => {
    const file = program.getSourceFile(name);
    const found = [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ];
    return ts.formatDiagnostics(found, host);
  });
}

describe("requests with tools and images", () => {
  const bench = useSimulation();

  async function bodiesOf(provider: string): Promise<string[]> {
    const start = bench.server.requests.length;
    const messages = [
      { role: "system", content: "Be brief." },
      { ...withImage(), images: [{ url: PNG, at: 7, detail: "low" }] },
      /^(ollama|bedrock)$/.test(provider) ? QUESTION : withImage(ADDRESS),
    ];
    const tools = [{ ...TOOLS[0], strict: true }, TOOLS[1]];
    const send = (request) =>
      provider === "responses"
        ? ask(bench, "openai", { tools, ...request }, CALLING_RESPONSE, {
            maxTokens: 99,
            path: "/v1/responses",
            params: { reasoning_effort: "low", verbosity: "low" },
          })
        : ask(bench, provider, { tools, ...request }, undefined, { maxTokens: 99 });
    const reply = await send({ messages });
    // The server's calls are no answer to a judge, but only the request matters here.
    await assert.rejects(send({ messages, schema: SCHEMA, tools: undefined }), /empty/);
    await send({ messages, toolChoice: "required", parallelCalls: false });
    await send({ messages, toolChoice: { name: "tides" } });
    await send({
      messages: [...messages, ...answering({ ...reply, text: "Wait.", resend: undefined })],
    });
    await send({ messages: [...messages, ...answering(reply)] });
    return bench.server.requests
      .slice(start)
      .filter(({ url }) => url !== "/api/show")
      .map(({ body }) => JSON.stringify(body, null, 1));
  }

  it("satisfy the types of each provider's SDK, and would not with a field misnamed", async function () {
    this.timeout(120_000);
    const cases = [];
    for (const [provider, type] of Object.entries(TYPES)) {
      const sources = (await bodiesOf(provider)).map(
        (body) => `export default ${body} satisfies ${type}; ${ON_WIRE}`,
      );
      cases.push(...sources.map((source) => ({ provider, source })));
      for (const field of FIELDS[provider] ?? []) {
        const source = sources.at(-1).replace(`"${field}":`, '"misnamed":');
        cases.push({ provider, source, field });
      }
    }
    const complaints = compile(cases.map(({ source }) => source));
    cases.forEach(({ provider, source, field }, index) => {
      if (field) assert.notEqual(complaints[index], "", `${provider} lets ${field} be misnamed`);
      else assert.equal(complaints[index], "", `${provider}: ${complaints[index]}\n${source}`);
    });
  });
});
