import { itHoldsLevelOn } from "../unit/gate/level";

describe("the gate on a large set, with a judge that flips 5% of its verdicts", () => {
  itHoldsLevelOn([500]);
});
