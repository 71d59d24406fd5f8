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

function textOf(message) {
  return typeof message === "string" ? message : message.content.map(({ value }) => value).join("");
}

/** Tests set `respond`, which yields the reply in parts, on what this returns. */
exports.activate = (context) => {
  const control = { respond: () => [] };
  const provider = {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: async (_model, message) => Math.ceil(textOf(message).length / 4),
    async provideLanguageModelChatResponse(_model, messages, options, progress) {
      const request = {
        roles: messages.map(({ role }) => vscode.LanguageModelChatMessageRole[role]),
        text: messages.map(textOf).join("\n"),
        options: options.modelOptions,
      };
      for await (const part of control.respond(request)) {
        progress.report(new vscode.LanguageModelTextPart(part));
      }
    },
  };
  context.subscriptions.push(vscode.lm.registerLanguageModelChatProvider("test", provider));
  return control;
};
