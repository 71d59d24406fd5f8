import assert from "node:assert/strict";
import { followRows, type FollowedRow } from "../../../src/extension/datasets/follow-rows";

/** A row is written "id" or "id=text"; its hash follows its text. */
function rowsOf(names: string[]): FollowedRow[] {
  return names.map((name, index) => {
    const [id, text = id] = name.split("=");
    return { id, hash: `#${text}`, text, line: index + 1, endLine: index + 1, pastIds: [] };
  });
}

/** Judges the first version, follows the edits, and gives each last row's past ids. */
function follow(first: string[], ...edits: string[][]): string[] {
  const judged = rowsOf(first);
  const wasJudged = (id: string) => judged.some((row) => row.id === id);
  return edits
    .reduce((rows, names) => followRows(rows, rowsOf(names), wasJudged), judged)
    .map((row) => row.pastIds.join());
}

describe("followRows", () => {
  it("follows a row through several changes of identity, and a move", () => {
    assert.deepEqual(follow(["a", "b", "c"], ["a", "x", "c"], ["a", "y", "c"], ["y", "c", "a"]), [
      "b",
      "",
      "",
    ]);
  });

  it("forgets the edit once it is undone", () => {
    assert.deepEqual(follow(["a", "b"], ["a", "x"], ["a", "b"]), ["", ""]);
  });

  it("does not take a new row for one deleted elsewhere, or earlier", () => {
    assert.deepEqual(follow(["a", "b", "c"], ["b", "c", "x"]), ["", "", ""]);
    assert.deepEqual(follow(["a", "b"], ["a"], ["a", "x"]), ["", ""]);
  });

  it("tells the edited row from one inserted beside it", () => {
    const edited = ["a", "n=something new", "x=where is my order now"];
    assert.deepEqual(follow(["a", "b=where is my order"], edited), ["", "", "b"]);
  });

  it("follows rows with equal inputs when their occurrence numbers shift", () => {
    assert.deepEqual(follow(["q=one", "q2=two"], ["q=two", "q2=one"]), ["q2", "q"]);
    assert.deepEqual(follow(["q=one", "q2=two"], ["x=edited", "q=two"]), ["q", "q2"]);
  });
});
