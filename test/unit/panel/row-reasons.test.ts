import assert from "node:assert/strict";
import { RowReasons } from "../../../src/extension/panel/row-reasons";
import { scores } from "../../harness/model-server";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

describe("the reasons in the panel's list", () => {
  const bench = useJudge();

  it("are those of the failed rows, on one line and cut short", async () => {
    const verdicts: [number, string][] = [
      [9, "Right."],
      [2, "The window is\n30 days."],
      [1, "Wrong. ".repeat(500)],
    ];
    bench.server.respond = (request) => scores(request, ...verdicts[rowNumber(request)]);
    const rows = numberedRows(3);
    const reasons = new RowReasons((await bench.judge(rows)).view);
    const [passed, failed, long] = await Promise.all(rows.map(({ id }) => reasons.of(id)));
    assert.equal(passed, undefined);
    assert.match(failed, /: The window is 30 days\.$/);
    assert.match(long, /^.{299}…$/);
  });
});
