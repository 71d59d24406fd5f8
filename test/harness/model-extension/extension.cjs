const vscode = require("vscode");

const MODEL = {
  id: "tiny",
  name: "Tiny Chat",
  family: "tiny",
  version: "1",
  maxInputTokens: 2000,
  maxOutputTokens: 500,
  capabilities: {},
};

const ABLE_MODEL = {
  ...MODEL,
  id: "able",
  name: "Able Chat",
  maxInputTokens: 8000,
  capabilities: { toolCalling: true, imageInput: true },
};

/** A part as plain data. */
function describePart(part) {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  if (part.mimeType) return { [part.mimeType]: Buffer.from(part.data).toString("base64") };
  if (part.name) return { id: part.callId, name: part.name, input: part.input };
  return { id: part.callId, result: part.content.map(describePart) };
}

function textOf(message) {
  return typeof message === "string" ? message : message.content.map(({ value }) => value).join("");
}

/** Tests set `respond`, which yields the reply as texts and calls, on what this returns. */
exports.activate = (context) => {
  const control = { respond: () => [] };
  const provider = {
    provideLanguageModelChatInformation: () => [MODEL, ABLE_MODEL],
    provideTokenCount: async (_model, message) => Math.ceil(textOf(message).length / 4),
    async provideLanguageModelChatResponse(_model, messages, options, progress) {
      const request = {
        roles: messages.map(({ role }) => vscode.LanguageModelChatMessageRole[role]),
        text: messages.map(textOf).join("\n"),
        parts: messages.map(({ content }) => content.map(describePart)),
        options: options.modelOptions,
        tools: options.tools,
      };
      for await (const part of control.respond(request)) {
        progress.report(
          typeof part === "string"
            ? new vscode.LanguageModelTextPart(part)
            : new vscode.LanguageModelToolCallPart(part.id, part.name, part.input),
        );
      }
    },
  };
  context.subscriptions.push(vscode.lm.registerLanguageModelChatProvider("test", provider));
  /** Gives one of the other vendors a model, until the result is disposed. */
  control.addModel = (vendor, id) =>
    vscode.lm.registerLanguageModelChatProvider(vendor, {
      ...provider,
      provideLanguageModelChatInformation: () => [{ ...ABLE_MODEL, id }],
    });
  return control;
};
