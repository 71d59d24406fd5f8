import assert from "node:assert/strict";

type Files = Record<string, string>;

export async function parsed(name: string, text: string, files: Files = {}) {
  // As the app loads it: tsx gives a static and a dynamic import each their own copy of a class.
  const { parseTemplate } = await import("../../../src/core/prompts/parse-template");
  return parseTemplate(name, text, (path) => Promise.resolve(files[path]));
}

export async function templateOf(name: string, text: string, files?: Files) {
  const { template, problems } = await parsed(name, text, files);
  assert.ok(template, JSON.stringify(problems));
  return template;
}

/** Each message as `role: content`, or the fault with its place. */
export async function rendered(name: string, text: string, row = {}, files?: Files) {
  const result = (await templateOf(name, text, files)).render(row);
  if ("fault" in result)
    return `${result.fault.line}:${result.fault.column} ${result.fault.message}`;
  return result.messages.map(({ role, content }) => `${role}: ${content}`);
}

export async function variablesIn(name: string, text: string, files?: Files) {
  const { variables } = await templateOf(name, text, files);
  return variables.map(({ name, line, column, need }) => `${name} ${line}:${column} ${need}`);
}

export async function mistakeIn(name: string, text: string, files?: Files) {
  const { template, problems } = await parsed(name, text, files);
  assert.equal(template, undefined);
  return `${problems[0].line}: ${problems[0].message}`;
}
