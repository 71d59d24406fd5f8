import assert from "node:assert/strict";
import { join } from "node:path";
import { Workspace } from "../../../src/app/workspace/workspace";
import { hidePasswords } from "../../../src/core/passwords";
import { scratchFolder } from "../../harness/scratch";

describe("the address of a team store", () => {
  it("keeps the usual folder, and shows where the password goes but not the password", () => {
    const root = scratchFolder();
    const places = {
      "postgres://ana:s3cret@db:6432/app": "postgres://ana@db:6432/app",
      "postgresql://ana:s3@cret@db/app": "postgres://ana@db/app",
      "postgres://db/app?password=s3cret&host=other&port=1&sslmode=disable":
        "postgres://db/app?host=other&port=1&sslmode=disable",
    };
    for (const [address, place] of Object.entries(places)) {
      const workspace = new Workspace(root, address);
      assert.deepEqual([workspace.place, workspace.store], [place, join(root, ".judgelens")]);
      assert.doesNotMatch(JSON.stringify(workspace) + hidePasswords(`Not '${address}'.`), /cret/);
    }
  });

  it("is refused, and not quoted, when it could be misread", () => {
    const addresses = [
      ...["/", "#", "?", "?a="].map((sign) => `postgres://ana:12${sign}s3cret@db/app`),
      "postgress://ana:s3cret@db/app",
      "postgres://ana:s3cret@db/app?host=one&host=other",
      "postgres://ana:s3cret@db/app?sslmode=requir",
    ];
    for (const address of addresses) {
      assert.throws(
        () => new Workspace(".", address),
        ({ name, message }) => name === "JudgeLensError" && !message.includes("cret"),
        address,
      );
    }
  });
});
