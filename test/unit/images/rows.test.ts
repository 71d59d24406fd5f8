import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { fileSource, textSource } from "../../../src/app/datasets/sources";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { Calibration } from "../../../src/app/trust/calibration";
import { Workspace } from "../../../src/app/workspace/workspace";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { app, NODE_APP } from "../targets/support";
import { asking, BLUE, dataUrl, image, RED, text, urlsIn, useEyes, wordsIn } from "./support";

const BASE64 = RED.toString("base64");
const [BEFORE, AFTER] = [text("Look:"), text("Colour?")];

describe("images in rows", () => {
  const { bench, target, sentTo } = useEyes();
  const stored = (cwd: string) => readdirSync(join(cwd, ".judgelens/runs/images-v1"));

  const SHAPES = {
    "Chat Completions": { input: asking(BEFORE, image(dataUrl(RED)), AFTER) },
    Responses: { input: asking(BEFORE, { type: "input_image", image_url: dataUrl(RED) }, AFTER) },
    Anthropic: {
      messages: asking(
        BEFORE,
        { type: "image", source: { type: "base64", media_type: "image/png", data: BASE64 } },
        AFTER,
      ),
    },
    Gemini: {
      contents: [
        {
          parts: [
            { text: "Look:" },
            { inlineData: { mimeType: "image/png", data: BASE64 } },
            { text: "Colour?" },
          ],
        },
      ],
    },
    "parts with no message, and a file": { input: [BEFORE, image("pics/red.png"), AFTER] },
  };
  for (const [name, row] of Object.entries(SHAPES)) {
    it(`reach the target and the judge in their place: ${name}`, async () => {
      await bench.project({ target: target() }, { "pics/red.png": RED }, [row]).run();
      assert.deepEqual(sentTo("eye"), [[BEFORE, image(dataUrl(RED)), AFTER]]);
      const [judged] = sentTo("judge");
      assert.deepEqual(urlsIn(judged), [dataUrl(RED)]);
      assert.match(
        wordsIn(judged),
        /^<<<INPUT \w+>>>\nuser: Look:\n\[image 1\]<IMAGE>\nColour\?\n<<<END INPUT/,
      );
    });
  }

  it("are read from beside Ollama's text, and an address is passed on", async () => {
    const address = `${bench.server.baseUrl}/cat.png`;
    const rows = [
      { messages: [{ role: "user", content: "Colour?", images: [BASE64] }] },
      { prompt: "Hue?", images: [address] },
    ];
    await bench.project({ target: target() }, {}, rows).run();
    assert.deepEqual(sentTo("eye").flatMap(urlsIn).sort(), [dataUrl(RED), address]);
    assert.equal(bench.server.requests.length, 4);
  });

  const MODES = {
    reference: { output: "x", reference: "y" },
    pairwise: { output_a: "x", output_b: "y" },
    ranking: { outputs: { one: "x", two: "y", three: "z" } },
    rubric: { output: "x", rubric: ["It is right."] },
    rag: { output: "x", contexts: ["y"] },
    agent: { output: "x", steps: [{ tool: "look" }] },
  };
  for (const [mode, fields] of Object.entries(MODES)) {
    it(`are in every question of the ${mode} mode`, async () => {
      const row = { input: asking(image(dataUrl(RED))), ...fields };
      await bench.project({ mode }, {}, [row]).run();
      const first = bench.server.requests.map(({ body }) =>
        urlsIn(body.messages[1].content).join(),
      );
      assert.deepEqual([...new Set(first)], [dataUrl(RED)]);
    });
  }

  it("keep the ids that they had as text, and make rows differ", async () => {
    const rows = [RED, BLUE].map((bytes) => ({
      input: asking(AFTER, image(dataUrl(bytes))),
      output: "x",
    }));
    const found = await inspectDataset(textSource("a.jsonl", jsonl(rows)));
    const asText = '[{"content":"Colour?\\n[image_url]","role":"user"}]';
    const id = createHash("sha256").update(asText).digest("hex").slice(0, 12);
    assert.deepEqual(
      found.rows.map((row) => row.id),
      [id, `${id}#2`],
    );
    assert.notEqual(found.rows[0].inputHash, found.rows[1].inputHash);
    assert.deepEqual(found.problems, []);
  });

  it("are stored once, bought again when their bytes change, and pruned with their last run", async () => {
    const rows = [{ input: asking(image("a.png")) }, { input: asking(AFTER, image(dataUrl(RED))) }];
    const { cwd, run } = bench.project({ target: target() }, { "a.png": BLUE }, rows);
    const first = await run();
    await run();
    assert.equal(bench.server.requests.length, 4);
    assert.equal(stored(cwd).length, 2);
    for (const file of readdirSync(join(cwd, ".judgelens"), {
      recursive: true,
      encoding: "utf8",
    })) {
      if (file.endsWith(".jsonl"))
        assert.doesNotMatch(readFileSync(join(cwd, ".judgelens", file), "utf8"), /iVBOR/);
    }

    writeFileSync(join(cwd, "a.png"), RED);
    const { records } = await run();
    assert.equal(bench.server.requests.length, 6);
    assert.equal(records[0].id, first.records[0].id);
    assert.notEqual(records[0].hash, first.records[0].hash);
    const catalog = new RunCatalog(new Workspace(cwd));
    await catalog.prune(await catalog.planPrune({ keep: 1, cache: true }));
    const kept = stored(cwd).map((name) =>
      readFileSync(join(cwd, ".judgelens/runs/images-v1", name)),
    );
    assert.deepEqual(kept, [RED]);
  });

  it("keep a label that was given before images were sent, but not a later one on other bytes", async () => {
    const rows = ["old", "new"].map((id) => ({ id, input: asking(image("a.png")), output: "x" }));
    const judged = '{"input":[{"content":"[image_url]","role":"user"}],"output":"x"}';
    const output = createHash("sha256").update(judged).digest("hex").slice(0, 16);
    const line = {
      format: 1,
      id: "old",
      output,
      label: "fail",
      chosen: "hand",
      at: "2026-01-01T00:00:00Z",
    };
    const files = { "a.png": RED, "a.labels.jsonl": jsonl([line]) };
    const { cwd, run } = bench.project({}, files, rows);
    const labelled = async () => new Calibration((await run()).view, join(cwd, "a.jsonl"));
    await (await labelled()).label("new", "pass");
    const stale = async () => (await (await labelled()).report()).labels.map((one) => one.stale);
    assert.deepEqual(await stale(), [false, false]);
    writeFileSync(join(cwd, "a.png"), BLUE);
    assert.deepEqual(await stale(), [false, true]);
  });

  it("are in every call of an audit and of a consistency check", async () => {
    const rows = [RED, BLUE].map((bytes, index) => ({
      input: asking(image(dataUrl(bytes))),
      output: `${index}`,
    }));
    const { connect } = bench.project({}, {}, rows);
    for (const kind of ["audit", "consistency"]) {
      bench.server.requests.length = 0;
      await (await connect(undefined, { kind })).start();
      assert.deepEqual([...new Set(sentTo("judge").map((sent) => urlsIn(sent).length))], [1]);
    }
  });

  it("need no store", async () => {
    const rows = [{ input: asking(image("a.png")), output: "x" }];
    await bench.project({}, { "a.png": RED }, rows).run({ workspace: undefined } as never);
    assert.deepEqual(sentTo("judge").flatMap(urlsIn), [dataUrl(RED)]);
  });

  it("reach a program as they were written", async () => {
    const row = { input: asking(image(dataUrl(RED)), image("a.png"), image(dataUrl(RED))) };
    const files = {
      "a.png": BLUE,
      "app.cjs": app('fs.writeFileSync("got.json", JSON.stringify(row)); console.log("ok")'),
    };
    const { cwd, run } = bench.project({ target: { command: NODE_APP } }, files, [row]);
    const { records } = await run();
    assert.deepEqual(JSON.parse(readFileSync(join(cwd, "got.json"), "utf8")), row);
    assert.deepEqual(sentTo("judge").flatMap(urlsIn), [RED, BLUE, RED].map(dataUrl));
    assert.doesNotMatch(JSON.stringify(records), /iVBOR/);
  });

  it("are the row's error if they cannot be sent, and so is audio", async () => {
    const outside = join(scratchFolder({ "b.png": RED }), "b.png");
    const faults: [object, RegExp][] = [
      [
        image("none.png"),
        /There is no file none\.png\. Check its path, which starts at the dataset's/,
      ],
      [image("notes.png"), /notes\.png is not a PNG, JPEG, GIF or WebP image/],
      [image("huge.png"), /huge\.png is larger than 20 MB/],
      [image(outside), /leads outside/],
      [image("link/b.png"), /leads outside/],
      [image(".env"), /may hold keys/],
      [image("data:image/png;base64,AAAA"), /The data URL is not a PNG/],
      [{ type: "input_audio", input_audio: { data: "AAAA", format: "wav" } }, /holds audio/],
      [{ fileData: { mimeType: "video/mp4", fileUri: "gs://a/b" } }, /holds video/],
      [
        {
          type: "document",
          source: { type: "base64", media_type: "application/pdf", data: "AAAA" },
        },
        /not an image/,
      ],
    ];
    const rows = faults.map(([part]) => ({ input: asking(AFTER, part) }));
    const files = { "notes.png": "words", ".env": RED, "huge.png": Buffer.alloc(21 * 2 ** 20) };
    const { cwd, run } = bench.project({ target: target() }, files, rows);
    symlinkSync(join(outside, ".."), join(cwd, "link"), "junction");
    const { records } = await run();
    const { problems } = await inspectDataset(fileSource(join(cwd, "a.jsonl")));
    faults.forEach(([, message], index) => {
      assert.match(records[index].outcome.error.message, message);
      assert.match(problems.find(({ line }) => line === index + 1).message, message);
    });
    assert.deepEqual(bench.server.requests, []);
  });

  it("are not left out of an answer in silence, and name no file in rows that have none", async () => {
    const rows = [
      { messages: [...asking(AFTER), { role: "assistant", content: [image(dataUrl(RED))] }] },
      { input: asking(image(__filename)), output: "x" },
      { input: asking(image(`image:${"0".repeat(32)}.png`)), output: "x" },
    ];
    const { problems } = await inspectDataset(textSource("a.jsonl", jsonl(rows)));
    assert.deepEqual(
      problems.map(({ message }) => /judge would not see|is not read/.exec(message)?.[0]),
      ["judge would not see", "is not read", "is not read"],
    );
  });

  it("leave checks alone to score a row with audio", async () => {
    const row = { input: asking({ type: "input_audio", input_audio: {} }), output: "x" };
    const { records } = await bench
      .project({ judge: "none", checks: [{ equals: "x" }] }, {}, [row])
      .run();
    assert.equal(records[0].outcome.verdict.pass, true);
  });
});

describe("text parts", () => {
  const read = async (row: object) =>
    (await inspectDataset(textSource("a.jsonl", jsonl([row])), {}, { keep: true })).kept;

  it("may keep their words in content or value, or be Gemini's instruction", async () => {
    const { entries, notices } = await read({
      systemInstruction: { parts: [{ text: "Be kind." }] },
      input: [{ role: "user", parts: [{ type: "text", content: "Grass?" }] }],
      output: [{ role: "assistant", content: [{ type: "text", value: "Green" }] }],
    });
    const input = [
      { role: "system", content: "Be kind." },
      { role: "user", content: "Grass?" },
    ];
    assert.deepEqual([entries[0]["content"], notices], [{ input, output: "Green" }, []]);
  });

  it("draw a notice if they cannot be read", async () => {
    const { notices } = await read({ input: asking({ type: "words", said: "Hi" }), output: "x" });
    assert.match(notices.join(), /"input" has a part of type "words", which is not known/);
  });
});
