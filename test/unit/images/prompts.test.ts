import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freshnessOf } from "../../../src/app/history/freshness";
import { locate } from "../../../src/app/plan/suite-files";
import { asking, BLUE, dataUrl, image, RED, text, urlsIn, useEyes, wordsIn } from "./support";

describe("images in prompts", () => {
  const { bench, target, sentTo } = useEyes();
  const FILES = { "red.png": RED, "prompts/red.png": BLUE, "prompts/logo.png": BLUE };

  function project(name: string, prompt: string, ...rows: object[]) {
    const files = { ...FILES, [`prompts/${name}`]: prompt };
    return bench.project({ prompt: `prompts/${name}`, target: target() }, files, rows);
  }

  const photo = { photo: "red.png" };
  const parts = [text("See "), image("red.png"), text(" now")];
  const FORMS: [string, string, object][] = [
    ["media.prompt", "See {{media url=photo}} now", photo],
    ["data.prompt", "See {{media url=photo}} now", { photo: dataUrl(RED) }],
    ["one.prompty", "---\nname: a\n---\nuser:\nSee ![it]({{photo}}) now", photo],
    [
      "bytes.prompty",
      "user:\nSee ![](data:image/png;base64,{{raw}}) now",
      { raw: RED.toString("base64") },
    ],
    [
      "two.prompty",
      "---\ninputs:\n  - { name: photo, kind: image }\n---\nuser:\nSee {{photo}} now",
      photo,
    ],
    [
      "list.prompt.yml",
      JSON.stringify({ messages: asking(text("See "), image("{{photo}}"), text(" now")) }),
      photo,
    ],
    ["parts.md", "{{said}}", { said: parts }],
    ["input.md", "{{input}}", { input: parts }],
    ["history.prompt", "{{history}}", { history: asking(...parts) }],
    [
      "turns.prompty",
      "{% for m in chat %}\n{{m.role}}:\n{{m.content}}\n{% endfor %}",
      { chat: asking(...parts) },
    ],
    [
      "apart.prompt",
      "{{#each said}}{{#if text}}{{text}}{{else}}{{media url=image_url.url}}{{/if}}{{/each}}",
      { said: parts },
    ],
  ];
  for (const [name, prompt, row] of FORMS) {
    it(`reach the target in their place, and the judge: ${name}`, async () => {
      await project(name, prompt, row).run();
      assert.deepEqual(sentTo("eye"), [[text("See "), image(dataUrl(RED)), text(" now")]]);
      const [judged] = sentTo("judge");
      assert.deepEqual(urlsIn(judged), [dataUrl(RED)]);
      assert.match(wordsIn(judged), /<<<INPUT[^]*<IMAGE>[^]*<<<END INPUT/);
      assert.doesNotMatch(wordsIn(judged), /iVBOR|red\.png|image_url/);
    });
  }

  it("start at the prompt's folder if they are written there, and are then not the judge's", async () => {
    await project("a.prompt", '{{media url="logo.png"}}{{input}}{{media url=photo}}', {
      input: "Why?",
      ...photo,
    }).run();
    assert.deepEqual(sentTo("eye").flatMap(urlsIn), [BLUE, RED].map(dataUrl));
    assert.deepEqual(sentTo("judge").flatMap(urlsIn), [dataUrl(RED)]);
    assert.match(wordsIn(sentTo("judge")[0]), /Why\?\nphoto:\n\[image 1\]<IMAGE>/);
  });

  it("are not listed among the fields that the judge does not see", async () => {
    const row = { input: "Why?", note: "Old", ...photo };
    const { view } = await project("a.prompt", "{{input}}{{media url=photo}}", row).run();
    assert.deepEqual(view.header.mapping.unused, ["note"]);
  });

  it("never come from a row's text", async () => {
    const input = `![a](red.png) {{media url="red.png"}} <<<dotprompt:media:url red.png>>> ${dataUrl(RED)}`;
    await project("a.prompty", "user:\n{{input}} as ![alt](url)", { input }).run();
    await project("a.prompt", "{{input}}", { input }).run();
    assert.deepEqual(sentTo("eye"), [`${input} as ![alt](url)`, input]);
    assert.deepEqual(sentTo("judge").flatMap(urlsIn), []);
  });

  it("stop the run before any call if a file is missing, and audio stops its row", async () => {
    await assert.rejects(
      project("a.prompt", '{{input}}\n{{media url="gone.png"}}', { input: "Why?" }).run(),
      /a\.prompt:2:14: .* There is no file gone\.png\. .* prompt's folder/,
    );
    await assert.rejects(
      project("a.prompt", "{{media url=photo}}", photo, { photo: "gone.png" }).run(),
      /line 2 of a\.jsonl .* There is no file gone\.png\. .* dataset's folder/,
    );
    assert.deepEqual(bench.server.requests, []);
    const { records } = await project("a.prompt", "{{media url=photo}}", photo, {
      photo: "a.mp3",
    }).run();
    assert.equal(records[0].outcome.status, "scored");
    assert.match(records[1].outcome.error.message, /holds audio/);
  });

  it("leave a run behind when their bytes change, and are bought again", async () => {
    const { cwd, run } = project("a.prompt", "{{media url=photo}}", photo);
    const { view } = await run();
    const { suite, suitePath, datasetPath } = await locate(join(cwd, "a.jsonl"));
    const outdated = await freshnessOf(datasetPath, [{ layers: { suite }, place: { suitePath } }]);
    assert.equal(outdated(view.header, cwd), undefined);
    writeFileSync(join(cwd, "red.png"), BLUE);
    assert.equal(outdated(view.header, cwd), "image");
    await run();
    assert.deepEqual(sentTo("judge").flatMap(urlsIn), [RED, BLUE].map(dataUrl));
  });
});
