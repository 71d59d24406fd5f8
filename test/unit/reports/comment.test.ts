import assert from "node:assert/strict";
import { commentOnPullRequest } from "../../../src/app/reports/github-actions";
import { answer, table } from "../../../src/core/reports/document";
import { startGitHubServer } from "../../harness/github-server";

const TOKEN = "ghs_test0123456789";
const PERSON = { login: "reviewer", type: "User" };

describe("the pull request's comment", () => {
  let github;
  beforeEach(async () => (github = await startGitHubServer()));
  afterEach(() => github.close());

  const comment = (document, { suite = "a.judge.yaml", ...env } = {}) =>
    commentOnPullRequest(suite, typeof document === "string" ? answer(document) : document, {
      GITHUB_API_URL: github.url,
      GITHUB_REPOSITORY: "team/project",
      GITHUB_REF: "refs/pull/7/merge",
      GITHUB_TOKEN: TOKEN,
      ...env,
    });
  const bodies = () => github.comments.map(({ body }) => /\*\*(.*)\*\*/.exec(body)?.[1]);

  it("is one for each suite, updated in place on any page", async () => {
    for (let n = 0; n < 200; n++) github.add("Thanks", PERSON);
    assert.equal(await comment("First"), "created");
    assert.equal(await comment("Other", { suite: "b.judge.yaml" }), "created");
    assert.equal(await comment("Second"), "updated");
    assert.deepEqual(bodies().slice(200), ["Second", "Other"]);
  });

  for (const user of [undefined, { login: "release", type: "User" }]) {
    it(`leaves a person's copy alone, with a ${user ? "user" : "workflow"}'s token`, async () => {
      github.user = user ?? github.user;
      await comment("First");
      github.add(github.comments[0].body, PERSON);
      github.add(`> ${github.comments[0].body}`, github.user);
      await comment("Second");
      assert.deepEqual(bodies(), ["Second", "First", "First"]);
    });
  }

  it("is cut to GitHub's limit", async () => {
    const rows = Array(50).fill(["語".repeat(900), "*".repeat(900)]);
    await comment([...answer("Failed"), ...table(["A", "B"], rows)]);
    const [{ body }] = github.comments;
    assert.ok(Buffer.byteLength(body) <= 65_536);
    assert.match(body, /\*\*Failed\*\*[^]*And 40 more[^]*shortened/);
  });

  it("is not posted twice when the search fails, and never repeats the token", async () => {
    github.fault = [500, { message: `Cannot read ${TOKEN}` }];
    await assert.rejects(comment("First"), { message: "GitHub answered 500 (Cannot read [key])." });
    assert.ok(github.requests.every(({ method }) => method === "GET"));
  });

  it("follows no redirect", async () => {
    const other = await startGitHubServer();
    github.fault = [307, {}, { location: `${other.url}/user` }];
    await assert.rejects(comment("First"), /307/).finally(other.close);
    assert.deepEqual(other.requests, []);
  });

  it("calls nothing without a pull request or a token", async () => {
    assert.equal(await comment("First", { GITHUB_REF: "refs/heads/main" }), undefined);
    await assert.rejects(comment("First", { GITHUB_TOKEN: "" }), /GITHUB_TOKEN is not set/);
    assert.deepEqual(github.requests, []);
  });
});
