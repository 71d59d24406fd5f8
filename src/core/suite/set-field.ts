import { isMap, parseDocument } from "yaml";
import type { FieldName } from "../datasets/mapping";
import { SUITE_VERSION } from "./schema";

/** A suite's text with one more entry under `fields`, and its comments kept. */
export function withField(suiteText: string, field: FieldName, path: string): string {
  const document = parseDocument(suiteText.trim() === "" ? `version: ${SUITE_VERSION}` : suiteText);
  if (isMap(document.get("fields"))) document.setIn(["fields", field], path);
  else document.set("fields", document.createNode({ [field]: path }));
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
