import { type Document, isMap, isSeq, parseDocument, stringify } from "yaml";
import type { FieldName } from "../datasets/mapping";
import type { ModelSpec } from "../models/model";
import { SUITE_VERSION } from "./schema";

/** A suite's text with one more entry under `fields`, and its comments kept. */
export function withField(suiteText: string, field: FieldName, path: string): string {
  return edited(suiteText, (document) => {
    if (isMap(document.get("fields"))) document.setIn(["fields", field], path);
    else document.set("fields", document.createNode({ [field]: path }));
  });
}

export function withKey(
  suiteText: string,
  key: "dataset" | "sheet" | "mode" | "guidelines" | "promptVersion",
  value: string | number,
): string {
  return edited(suiteText, (document) => document.set(key, value));
}

export function keyLine(key: string, value: string): string {
  return stringify({ [key]: value }, { lineWidth: 0 }).trimEnd();
}

/** A suite's text with this judge. The address goes with it, as the suite's own serves others too. */
export function withJudge(suiteText: string, judge: ModelSpec): string {
  const { model, ...rest } = judge;
  const isPlain = Object.values<unknown>(rest).every((value) => value === undefined);
  return edited(suiteText, (document) => {
    document.set("judge", document.createNode(isPlain ? model : judge));
    document.delete("jury");
  });
}

/** A suite's text with one more entry in a list. `present` is what the list stands for as it is. */
export function withEntry(
  suiteText: string,
  key: "rubric" | "criteria",
  entry: unknown,
  present: unknown[] = [],
): string {
  return edited(suiteText, (document) => {
    const list = document.get(key);
    if (isSeq(list)) list.add(document.createNode(entry));
    else document.set(key, document.createNode([...present, entry]));
  });
}

function edited(suiteText: string, edit: (document: Document) => void): string {
  const document = parseDocument(suiteText.trim() === "" ? `version: ${SUITE_VERSION}` : suiteText);
  edit(document);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
