import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { DATASET_EXTENSIONS } from "../../../src/core/datasets/formats/format-names";
import { isDatasetName, SUITE_EXTENSIONS } from "../../../src/extension/file-kinds";
import { MARKS } from "../../../src/extension/marks/row-labels";

const { contributes, activationEvents, icon } = JSON.parse(readFileSync("package.json", "utf8"));

const COMPANIONS = ["data.labels.jsonl", "data.baseline.json", "data.guidelines.yaml"];

describe("the extension's manifest", () => {
  for (const menu of ["explorer/context", "editor/context", "editor/title/context"]) {
    it(`offers Evaluate in ${menu} for our files alone`, () => {
      const [, source, flags] = /resourceFilename =~ \/(.+?)\/(\w*)/.exec(
        contributes.menus[menu][0].when,
      )!;
      const pattern = new RegExp(source, flags);
      for (const ending of [
        ...DATASET_EXTENSIONS,
        ...SUITE_EXTENSIONS,
        ".baseline.jsonl",
        ".labels.csv",
      ]) {
        assert.match(`data${ending}`, pattern);
      }
      for (const name of ["package.json", "tsconfig.json", "notes.txt", ...COMPANIONS])
        assert.doesNotMatch(name, pattern);
    });
  }

  it("takes neither labels nor a baseline for a dataset", () => {
    const names = [...COMPANIONS, "labels.jsonl", "data.baseline.jsonl"];
    assert.deepEqual(names.filter(isDatasetName), ["labels.jsonl", "data.baseline.jsonl"]);
  });

  it("lets no workspace choose the judge's address or lift the spending limit", () => {
    for (const name of [
      "judge",
      "baseUrl",
      "confirmAboveCalls",
      "callsPerSave",
      "budget",
      "dailyBudget",
      "prices",
    ]) {
      assert.equal(contributes.configuration.properties[`judgelens.${name}`].scope, "application");
    }
  });

  it("does not wake for every JSON or YAML file", () => {
    assert.deepEqual(
      activationEvents.filter((event: string) => !/judge|prompt/.test(event)),
      ["onLanguage:jsonl"],
    );
  });

  it("has an icon of 256 by 256 pixels", () => {
    const png = readFileSync(icon);
    assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [256, 256]);
  });

  it("gives each step of the walkthrough a page, and buttons for commands that exist", () => {
    const commands = contributes.commands.map(({ command }: { command: string }) => command);
    for (const { id, description, media } of contributes.walkthroughs[0].steps) {
      assert.ok(existsSync(media.markdown), id);
      for (const [, command] of description.matchAll(/\(command:(.+?)\)/g)) {
        assert.ok(commands.includes(command), command);
      }
    }
  });

  it("has an icon for every gutter mark", () => {
    for (const mark of MARKS) assert.ok(existsSync(`media/gutter/${mark}.svg`), mark);
  });
});
