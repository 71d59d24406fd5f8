import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";
import { manifest } from "../../harness/project";
import { allCommands, type CommandHelp, commandTree, mistakesIn } from "./command-tree";

describe("the command's help", () => {
  let program: CommandHelp;
  before(async function () {
    this.timeout(120_000);
    program = await commandTree();
  });

  it("gives the version", async () => {
    const { code, stdout } = await judgelens(["--version"]);
    assert.deepEqual([code, stdout], [0, `${manifest.version}\n`]);
  });

  it("puts every command in a group, and run first", () => {
    assert.doesNotMatch(program.text, /^Commands:/m, "List the new command in src/cli/help.ts.");
    assert.match(program.text, /^Judge a dataset:\n {2}run /m);
    assert.match(program.children.get("gate").text, /^Spending:\n {2}--price/m);
  });

  it("has examples for every command, with flags that exist", () => {
    const commands = allCommands(program);
    assert.ok(commands.some(({ name }) => name === "runs prune"));
    for (const { name, text } of commands) {
      const examples = text.split(/^Examples?:\n/m)[1]?.match(/judgelens .*/g) ?? [];
      assert.ok(examples.length > 0, `"${name}" has no example in src/cli/help.ts.`);
      for (const example of examples) {
        assert.ok(example.startsWith(`judgelens ${name}`), example);
        assert.deepEqual(mistakesIn(example, program), []);
      }
    }
  });

  it("describes every command, argument and flag", () => {
    for (const { name, text } of allCommands(program)) {
      assert.match(text, /^Usage: .*\n\n\w.*[^:]\n/, name);
      assert.doesNotMatch(text, /^ {2}(-\w, )?--\S+( <\S+>)? *$/m, name);
    }
  });

  it("gives a flag the same kind of value wherever it is", () => {
    const values = new Map<string, Set<string>>();
    for (const [flag, value] of allCommands(program).flatMap(({ flags }) => [...flags])) {
      // A service takes several judges, and split writes several files.
      if (["--judge <models>", "--out <dir>"].includes(`${flag} ${value}`)) continue;
      values.set(flag, (values.get(flag) ?? new Set<string>()).add(value));
    }
    assert.deepEqual(
      [...values].filter(([, kinds]) => kinds.size > 1),
      [],
    );
  });

  it("can tell a line that is wrong", () => {
    assert.match(mistakesIn("judgelens runs retitle a b", program).join(), /no command retitle/);
    assert.match(mistakesIn("judgelens compare a b --judge x", program).join(), /no flag --judge/);
  });
});
