import assert from "node:assert/strict";
import { inTurn, useJudge } from "../support/judging";
import { claim, graded, relevance, REPLY, replying, ROW, statement } from "./replies";

const [FIRST_CLAIM] = REPLY.claims;
const stating = (...statements) => ({ references: [{ id: 1, statements }] });

const INVALID: [what: string, changes: object, problem: RegExp][] = [
  ["no list of claims", { claims: undefined }, /claims must be a list/],
  [
    "a claim without a verdict",
    { claims: [FIRST_CLAIM, claim("Two", undefined)] },
    /claims\.1\.supported must be true or false/,
  ],
  ["a verdict in words", { claims: [claim("One", "no")] }, /must be true or false/],
  ["a claim that is no object", { claims: [null] }, /claims\.0 must be an object/],
  ["a blank claim", { claims: [claim(" ", false)] }, /claims\.0\.text must not be empty/],
  [
    "a repeated claim",
    { claims: [claim("It is free.", true, [4]), claim("it is  free", false)] },
    /more than one verdict on "it is free"/,
  ],
  ["a made-up context", { claims: [claim("One", true, [5])] }, /context 5, but the ids are 1 to 4/],
  ["a context counted from 0", { claims: [claim("One", false, [0])] }, /names context 0/],
  ["support from nowhere", { claims: [claim("One", true)] }, /"One" supported, but cites no/],
  [
    "a context without a verdict",
    { contexts: relevance(true, true, true) },
    /one verdict on context 4, but has none/,
  ],
  [
    "two verdicts on a context",
    { contexts: [...REPLY.contexts, REPLY.contexts[1]] },
    /one verdict on context 2, but has 2/,
  ],
  [
    "a verdict on a made-up context",
    { contexts: relevance(true, true, true, true, true) },
    /contexts\.4\.id names context 5/,
  ],
  ["a reference without a verdict", { references: [] }, /one verdict on reference 1, but has none/],
  [
    "a statement without a verdict",
    stating({ ...statement("One"), covered: null }),
    /covered must/,
  ],
  ["a repeated statement", stating(statement("One"), statement("One")), /more than one verdict/],
  ["cover by a made-up context", stating(statement("One", 9)), /names context 9/],
  [
    "a grade for a computed criterion",
    { criteria: { ...graded(8), ...graded(8, "faithfulness") } },
    /criteria must hold exactly "answer relevance"/,
  ],
  ["a grade off the scale", { criteria: graded(11) }, /score must be at most 10/],
];

describe("RAG replies", () => {
  const bench = useJudge();

  for (const [what, changes, problem] of INVALID) {
    it(`with ${what} are an error after one repair`, async () => {
      bench.server.respond = replying(changes);
      const { error, summary } = await bench.judge([ROW]);
      assert.deepEqual([error.code, summary.calls, summary.score], ["invalid-reply", 2, null]);
      assert.match(error.message, problem);
    });
  }

  it("may cite no context where the row has none", async () => {
    bench.server.respond = replying({ claims: [FIRST_CLAIM] });
    const { error } = await bench.judge([{ ...ROW, contexts: [] }], { criteria: ["faithfulness"] });
    assert.match(error.message, /names context 2, but there is none/);
  });

  it("are checked against their own row's contexts", async () => {
    bench.server.respond = replying();
    const rows = [ROW, { ...ROW, id: "short", contexts: ROW.contexts.slice(0, 3) }];
    const { outcomes } = await bench.judge(rows, { criteria: ["faithfulness"] });
    assert.deepEqual([outcomes[0].status, outcomes[1].status], ["scored", "error"]);
  });

  it("count once they are repaired", async () => {
    bench.server.respond = inTurn(replying({ contexts: relevance(true) }), replying());
    const { verdict } = await bench.judge([ROW]);
    assert.match(bench.server.requests[1].body.messages.at(-1).content, /verdict on context 2/);
    assert.equal(verdict.criteria["context precision"].score, 0.5);
  });

  it("keep a claim whose quote is missing or is not in the answer", async () => {
    const claims = [
      FIRST_CLAIM,
      claim("A coupon is sent.", false, [], "we mail a coupon"),
      claim("Refunds take 2 days.", false, [], null),
    ];
    bench.server.respond = replying({ claims });
    const { verdict } = await bench.judge([ROW], { criteria: ["faithfulness"] });
    assert.equal(verdict.score, 1 / 3);
    assert.deepEqual(
      verdict.findings.claims.map(({ span }) => span && ROW.output.slice(...span)),
      ["You have 30 days", undefined, "refunds take 2 days"],
    );
  });
});
