// The providers that are no models: echo, a command and an HTTP service.

import { isObject, tryParse } from "../json";
import { commandWords } from "../targets/command-line";
import type { TargetSpec } from "../targets/variant";
import { type Entry, SECRET_NAME } from "./config";
import { type Addresses, addressIn, keyVariableIn } from "./environment";
import { fill, mapTexts } from "./nunjucks";
import type { ProviderSteps } from "./test";

interface Program {
  target: TargetSpec;
  steps: ProviderSteps;
}

const PLAIN_PATH = /^json\.(\w+(?:\.\w+|\[\d+\])*)$/;
const HTTP_KEYS = /^(url|method|headers|body|transformResponse|responseParser|maxRetries)$/;
const WRAP_IT = "Call the service from a script, and name that with exec:.";

export function programOf(
  { id, entry }: { id: string; entry: Entry },
  addresses: Addresses,
): Program | undefined {
  if (id === "echo")
    return { target: { echo: true, version: "1" }, steps: { input: (prompt) => prompt } };
  if (id.startsWith("exec:")) return command(id, entry);
  return /^https?(:|$)/.test(id) ? service(id, entry, addresses) : undefined;
}

function command(id: string, entry: Entry): Program {
  const line = id.slice("exec:".length).trim();
  if (line === "" || line.includes("{{"))
    throw entry.error("Write the whole command after exec:, with no template.");
  // Requests are written to journals.
  const settings = Object.entries(entry.at("config").map()).filter(
    ([name]) => !SECRET_NAME.test(name.replace(/tokens/i, "")),
  );
  const options = JSON.stringify({ id, config: Object.fromEntries(settings) });
  return {
    target: { command: commandWords(line), takesArguments: true },
    steps: { input: (prompt, vars) => JSON.stringify([prompt, options, JSON.stringify({ vars })]) },
  };
}

function service(id: string, entry: Entry, addresses: Addresses): Program {
  const config = entry.at("config");
  const other = config.keys.find((key) => !HTTP_KEYS.test(key));
  if (other) config.refuse({ [other]: WRAP_IT });
  const url = addressIn(config.at("url").isGiven ? config.at("url") : entry.with(id), addresses);
  if ([...new URL(url ?? id).searchParams.keys()].some((name) => SECRET_NAME.test(name)))
    throw config.error(
      "The address holds a key, and addresses are stored. Send it in a header, as {{env.NAME}}.",
    );
  const { value } = config.at("body");
  const body = typeof value === "string" ? tryParse(value) : value;
  if (config.at("method").text()?.toUpperCase() !== "POST" || typeof body !== "object" || !body)
    throw config.error(`Only method: POST with a JSON body is supported. ${WRAP_IT}`);

  const { env } = entry.config;
  const input: ProviderSteps["input"] = (prompt, vars) =>
    config
      .at("body")
      .filling(() =>
        JSON.stringify(mapTexts(body, (text) => asPart(fill(text, { env, ...vars, prompt })))),
      );
  const reader = config.at(
    config.at("responseParser").isGiven ? "responseParser" : "transformResponse",
  );
  return {
    target: { url, ...keyOf(config.at("headers")) },
    steps: { input, json: true, ...readingOf(reader) },
  };
}

/** A text that spells a list or a map is sent as one, which is how a chat prompt gets there. */
function asPart(text: string): unknown {
  const value = tryParse(text);
  return isObject(value) || Array.isArray(value) ? value : text;
}

function keyOf(headers: Entry): { apiKeyEnv?: string; keyHeader?: string } {
  const [name, second] = headers.keys.filter(
    (key) =>
      !/^(content-type|accept)$/i.test(key) ||
      !headers.at(key).text()?.startsWith("application/json"),
  );
  if (name === undefined) return {};
  const value = headers.at(name).text() ?? "";
  const isBearer = /^authorization$/i.test(name) && value.startsWith("Bearer ");
  const apiKeyEnv = keyVariableIn(
    headers.at(name).with(isBearer ? value.slice("Bearer ".length) : value),
  );
  if (apiKeyEnv && !second) return { apiKeyEnv, keyHeader: isBearer ? undefined : name };
  throw headers.error(
    `Beside the JSON content type, only one header is sent: a key, written as {{env.NAME}}. ${WRAP_IT}`,
  );
}

function readingOf(entry: Entry): Pick<ProviderSteps, "path" | "transforms"> {
  const text = entry.text()?.trim();
  if (!text) return {};
  const [, path] = PLAIN_PATH.exec(text) ?? [];
  if (path) return { path };
  if (text.startsWith("file://"))
    throw entry.error("Write transformResponse here, as an expression of json and text.");
  const body = `const isText = typeof output === "string";
const [json, text] = isText ? [undefined, output] : [output, JSON.stringify(output)];
let made = (${text.replace(/;+$/, "")}\n);
if (typeof made === "function") made = await made(json, text, context);
if (made?.error) throw new Error(made.error);
return made?.output ?? made;`;
  return { transforms: [entry.inline("javascript", body)] };
}
