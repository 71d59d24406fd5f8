import assert from "node:assert/strict";
import { DatasetTasks } from "../../../src/extension/tasks/dataset-tasks";

describe("an offer of a task that is left waiting", () => {
  let basis: string;
  let started: string[];
  let tasks: DatasetTasks;

  beforeEach(async () => {
    [basis, started] = ["first", []];
    tasks = new DatasetTasks(() => undefined);
    await tasks.offer("audit", async () => {
      const own = basis;
      const start = async () => void started.push(own);
      return { start, basis, terms: { offer: `It asks the ${own}.` } };
    });
  });

  it("starts once, however often it is accepted", async () => {
    await Promise.all([tasks.start(), tasks.start()]);
    assert.deepEqual([started, tasks.activity], [["first"], undefined]);
  });

  it("is made again after a change, and spends nothing until that is accepted", async () => {
    basis = "second";
    await tasks.start();
    assert.match(JSON.stringify(tasks.activity), /nothing was started\. It asks the second/);
    await tasks.start();
    assert.deepEqual(started, ["second"]);
  });

  it("can be stopped while it is planned again", async () => {
    const starting = tasks.start();
    tasks.stop();
    await starting;
    assert.deepEqual(started, []);
  });
});
