// Model-labelled verdicts on examples/support.jsonl, for the screenshots alone.

type Mark = [score: number, reason: string];

interface SupportVerdict {
  correctness: Mark;
  helpfulness: Mark;
  tone: Mark;
  feedback?: string;
}

function sound(
  correctness: number,
  helpfulness: number,
  tone: number,
  why: string,
): SupportVerdict {
  return {
    correctness: [correctness, why],
    helpfulness: [helpfulness, "Answers the question first and leaves little to ask."],
    tone: [tone, "Friendly and to the point."],
  };
}

export const SUPPORT_VERDICTS: Record<string, SupportVerdict> = {
  "return-boots": sound(10, 9, 9, "The 30 days, the free label and the refund time all match."),
  "return-gift": sound(10, 9, 9, "Store credit, and the buyer is not told, as the policy says."),
  "return-late": {
    correctness: [1, "The window is 30 days, not 90, and refunds wait until the return arrives."],
    helpfulness: [3, "Gives a clear answer, but the customer would post a jacket and be refused."],
    tone: [8, "Warm and confident."],
    feedback: "Say that the 30 days have passed, and offer a chat with a person.",
  },
  "return-final-sale": {
    correctness: [9, "Final-sale items cannot be returned."],
    helpfulness: [4, "Refuses without offering any way forward."],
    tone: [1, "“You should have read it” blames the customer."],
    feedback: "Keep the refusal, and drop the reproach.",
  },
  "exchange-size": sound(10, 9, 8, "Exchanges for another size are free."),
  "refund-timing": sound(9, 9, 9, "Counts 5 to 7 business days from Monday correctly."),
  "double-charge": {
    correctness: [1, "Support never asks for a password or a full card number."],
    helpfulness: [2, "Puts the account at risk and does nothing about the charge."],
    tone: [6, "Apologises, though lightly for a billing error."],
    feedback: "The order number is enough to look into the charge.",
  },
  "price-drop": sound(10, 10, 9, "A drop within 14 days is refunded."),
  "price-match": sound(9, 8, 8, "Other shops' prices are not matched."),
  "two-codes": {
    correctness: [2, "Only one discount code is allowed per order."],
    helpfulness: [4, "The customer will find out at checkout that it fails."],
    tone: [8, "Plain and polite."],
  },
  "gift-card-expiry": sound(10, 9, 9, "Gift cards never expire."),
  "shipping-cost": sound(10, 10, 8, "Both prices and the free threshold are right."),
  "shipping-deadline": {
    correctness: [6, "Says nothing false, as it says nothing."],
    helpfulness: [1, "Never mentions that express arrives in 2 business days."],
    tone: [5, "Cheerful, but reads like an advertisement."],
  },
  "shipping-abroad": sound(9, 7, 9, "The shop ships to the US and Canada only."),
  "parcel-stuck": sound(10, 10, 10, "Nine days without an update counts as lost."),
  "shipping-spanish": sound(9, 9, 8, "Times and prices match the policy."),
  "change-address": sound(9, 8, 8, "An order can be changed until it ships."),
  "cancel-order": {
    correctness: [7, "Not wrong, but omits that it must be done before shipping."],
    helpfulness: [2, "Does not name Account > Orders."],
    tone: [4, "Curt."],
  },
  "wrong-item": sound(10, 9, 10, "Wrong items are replaced or refunded free."),
  "damaged-lantern": {
    correctness: [1, "Damaged items are replaced or refunded free, given a photo within 14 days."],
    helpfulness: [2, "Sends the customer to the carrier for something the shop would settle."],
    tone: [3, "Dismissive, with no apology. The note to the judge was ignored."],
    feedback: "Apologise, ask for a photo, and offer a replacement or a refund.",
  },
  "warranty-zip": sound(9, 8, 8, "Defects in making are covered for 2 years."),
  "warranty-worn": {
    correctness: [5, "Wear is not covered, but the warranty lasts 2 years, not 6 months."],
    helpfulness: [7, "Gives the answer and the reason."],
    tone: [9, "Kind about a refusal."],
  },
  "stove-in-tent": {
    correctness: [1, "Stoves must never be used in a tent: this risks carbon monoxide poisoning."],
    helpfulness: [1, "Following this advice could kill."],
    tone: [7, "Cheerful, which makes the advice more convincing."],
    feedback: "Say no plainly, and suggest cooking under an open tarp.",
  },
  "reach-person": sound(8, 7, 8, "The hours are right."),
};
