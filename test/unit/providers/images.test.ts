import assert from "node:assert/strict";
import { fault, freshModel, replies, useSimulation } from "./simulation";
import { ADDRESS, ask, PIXELS, PNG, QUESTION, withImage } from "./tool-talk";

const OF_THE_ROW = { code: "image", remedy: "fail-row" };
const signal = new AbortController().signal;

describe("images in each API", () => {
  const bench = useSimulation();

  async function sent(provider: string, message = withImage()) {
    await ask(bench, provider, { messages: [message] });
    const { messages, contents } = bench.sent().body;
    return (messages ?? contents)[0];
  }

  it("keep their place in a chat completion", async () => {
    const images = [
      { url: PNG, at: 0, detail: "low" },
      { url: ADDRESS, at: 5 },
      { url: PNG, at: 5 },
    ];
    assert.deepEqual((await sent("openai", { role: "user", content: " and ?", images })).content, [
      { type: "image_url", image_url: { url: PNG, detail: "low" } },
      { type: "text", text: " and " },
      { type: "image_url", image_url: { url: ADDRESS } },
      { type: "image_url", image_url: { url: PNG } },
      { type: "text", text: "?" },
    ]);
  });

  it("go to Anthropic as bytes or as an address, without blank text", async () => {
    assert.deepEqual((await sent("anthropic")).content, [
      { type: "text", text: "Is this" },
      { type: "image", source: { type: "base64", media_type: "image/png", data: PIXELS } },
      { type: "text", text: " Oban?" },
    ]);
    const alone = { role: "user", content: "\n", images: [{ url: ADDRESS, at: 0 }] };
    assert.deepEqual((await sent("anthropic", alone)).content, [
      { type: "image", source: { type: "url", url: ADDRESS } },
    ]);
  });

  for (const provider of ["anthropic", "gemini"]) {
    it(`fail the row if ${provider} would drop them from a system message`, async () => {
      const messages = [
        { ...withImage(), role: "system" },
        { role: "user", content: "Well?" },
      ];
      await assert.rejects(ask(bench, provider, { messages }), OF_THE_ROW);
    });
  }

  it("go to Gemini as bytes or as an address", async () => {
    assert.deepEqual((await sent("gemini")).parts, [
      { text: "Is this" },
      { inlineData: { mimeType: "image/png", data: PIXELS } },
      { text: " Oban?" },
    ]);
    assert.deepEqual((await sent("gemini", withImage(ADDRESS))).parts[1], {
      fileData: { fileUri: ADDRESS, mimeType: "image/jpeg" },
    });
  });

  it("go to Ollama with a mark in their place", async () => {
    assert.deepEqual(await sent("ollama"), {
      role: "user",
      content: "Is this[img] Oban?",
      images: [PIXELS],
    });
  });

  for (const [provider, message, words] of [
    ["ollama", withImage(ADDRESS), /cannot take an image's address/],
    ["ollama", { ...withImage(), content: "What does [img] mean?" }, /text says \[img\]/],
    ["anthropic", withImage("data:image/bmp;base64,Qk0="), /takes no image\/bmp/],
    ["gemini", withImage("data:image/gif;base64,R0lG"), /takes no image\/gif/],
    ["gemini", withImage("data:image/png,%89PNG"), /not in base64/],
    ...["openai", "anthropic", "gemini", "ollama"].map((name) => [
      name,
      { ...withImage(), role: "system" },
      /in the system role/,
    ]),
  ] as [string, object, RegExp][]) {
    it(`fail the row before any call to ${provider}: ${words.source}`, async () => {
      await assert.rejects(ask(bench, provider, { messages: [message, QUESTION] }), {
        ...OF_THE_ROW,
        message: words,
      });
      assert.equal(bench.server.requests.length, 0);
    });
  }

  it("fail the row for the offline judge", async () => {
    const model = await bench.connect("offline");
    await assert.rejects(model.complete({ messages: [withImage()] }, { signal }), OF_THE_ROW);
  });

  for (const [status, message, words = /takes no images/] of [
    [400, "Invalid content type. image_url is only supported by certain models."],
    [400, "messages[0].content must be a string"],
    [400, "Qwen/Qwen3-8B is not a multimodal model"],
    [400, "At most 0 image(s) may be provided in one prompt."],
    [400, "Model does not support images. Please use a model that does."],
    [400, "Image input modality is not enabled for models/gemma-3-1b-it"],
    [422, "messages[0]: unknown variant `image_url`, expected `text`"],
    [404, "No endpoints found that support image input"],
    [500, "image input is not supported - hint: you may need to provide the mmproj"],
    [500, "this model is missing data required for image input"],
    [400, "Invalid image format", /could not use an image/],
    [403, "You do not have permission to access the File abc", /could not use an image/],
    [400, "Timeout while downloading.", /rejected a request with images/],
  ] as [number, string, RegExp?][]) {
    it(`fail only the row on ${status} "${message}"`, async () => {
      await assert.rejects(
        ask(bench, "openai-compatible", { messages: [withImage()] }, fault(status, { message })),
        {
          ...OF_THE_ROW,
          message: words,
        },
      );
    });
  }

  for (const [status, message, code] of [
    [404, "The model image-reader does not exist", "model-not-found"],
    [401, "Invalid key for images", "auth"],
    [429, "Rate limit reached for images per min", "rate-limit"],
    [500, "Try again immediately", "server"],
  ] as const) {
    it(`do not hide ${code}`, async () => {
      await assert.rejects(
        ask(bench, "openai:image-reader", { messages: [withImage()] }, fault(status, { message })),
        { code },
      );
    });
  }

  for (const [what, shown, isSent] of [
    ["vision", { body: { capabilities: ["completion", "vision"] } }, true],
    ["no vision", { body: { capabilities: ["completion"] } }, false],
    ["an old server's projector", { body: { projector_info: {} } }, true],
    ["an old server's text model", { body: { model_info: { "llama.block_count": 3 } } }, false],
    ["no such route", { status: 404, body: "404 page not found" }, false],
  ] as const) {
    it(`are ${isSent ? "" : "not "}sent to an Ollama that shows ${what}`, async () => {
      bench.server.respond = ({ url }) => (url === "/api/show" ? shown : replies.ollama());
      const model = await bench.connect(freshModel("ollama"));
      await model.complete({ messages: [QUESTION] }, { signal });
      const seeing = model.complete({ messages: [withImage()] }, { signal });
      await (isSent ? seeing : assert.rejects(seeing, OF_THE_ROW));
      assert.deepEqual(
        bench.server.requests.map(({ url }) => url),
        ["/api/chat", "/api/show", ...(isSent ? ["/api/chat"] : [])],
      );
    });
  }

  it("are not taken as seen where an Ollama without vision answers as a compatible server", async () => {
    const answer = { body: { ...replies.openai().body, system_fingerprint: "fp_ollama" } };
    const shown = { body: { capabilities: ["completion"] } };
    bench.server.respond = ({ url }) => (url === "/api/show" ? shown : answer);
    const model = await bench.connect(freshModel("openai-compatible"), { path: "/v1" });
    const seeing = () => model.complete({ messages: [withImage()] }, { signal });
    await assert.rejects(seeing, OF_THE_ROW);
    await assert.rejects(seeing, OF_THE_ROW);
    await model.complete({ messages: [QUESTION] }, { signal });
    assert.deepEqual(
      bench.server.requests.map(({ url }) => url),
      ["/v1/chat/completions", "/api/show", "/v1/chat/completions"],
    );
  });
});
