import { UserError } from "../../core/errors";
import { isHeaderValue, sealHeaders } from "../../core/models/headers";
import type { ModelSpec } from "../../core/models/model";
import type { SentHeaders } from "../../providers/provider";
import type { Connection, KeyNeed } from "./connection";

/** A secret header is asked for as a key is, in a variable that the model's settings name. */
export function headerNeeds(spec: ModelSpec, ofKey: KeyNeed): { need: KeyNeed; spec: ModelSpec }[] {
  return Object.entries(sealHeaders(spec.headers) ?? {}).flatMap(([header, value]) => {
    if (!("env" in value)) return [];
    // No variable is the usual one for a header, so none goes anywhere without approval.
    const need = { ...ofKey, header, required: true, official: false, variable: "" };
    return { need, spec: { ...spec, apiKeyEnv: value.env } };
  });
}

export async function headersFor(
  spec: ModelSpec,
  ofKey: KeyNeed | undefined,
  connection: Connection,
): Promise<SentHeaders | undefined> {
  const headers = sealHeaders(spec.headers);
  if (!headers) return undefined;
  if (!ofKey) {
    throw new UserError(
      `${spec.model} is not called over HTTP, so it takes no headers. Remove them.`,
    );
  }

  const sent: SentHeaders = { values: {}, secrets: [], identity: undefined };
  for (const [name, header] of Object.entries(headers)) {
    if ("env" in header) continue;
    if (header.value === undefined) {
      throw new UserError(`A run does not keep the header ${name}. Start it again from its suite.`);
    }
    sent.values[name] = header.value;
    sent.identity = { ...sent.identity, [name]: header.digest };
  }
  for (const { need, spec: naming } of headerNeeds(spec, ofKey)) {
    const { header = "", origin } = need;
    const value = (await connection.key(need, naming))?.trim() ?? "";
    if (!isHeaderValue(value)) {
      throw new UserError(
        `The header ${header} for ${origin} needs a value, as one line of ASCII text. Copy it again.`,
      );
    }
    sent.values[header] = value;
    // A server may echo a token without its scheme, such as Bearer.
    sent.secrets.push(value, value.replace(/^\w+ +/, ""));
  }
  return sent;
}
