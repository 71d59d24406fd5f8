// Model-labelled verdicts on examples/rewrites.jsonl, for the screenshots alone.

/** Equal scores stand for a pair in which the judge favours whichever answer it sees first. */
export const REWRITE_VERDICTS: Record<string, [a: number, b: number, reason: string]> = {
  "disk-full": [2, 9, "Only one rewrite names the cause and says what to do."],
  "plain-notice": [5, 9, "“Pay” is plain English; “remittance” is not."],
  "polite-reminder": [9, 3, "“As I have already told you” is a reproach, not a courtesy."],
  "shorten-update": [10, 1, "Nine words meet the limit of ten; thirty-five do not."],
  "active-voice": [3, 10, "Only “An expired certificate caused…” is in the active voice."],
  "fix-grammar": [8, 8, "Both mend all three mistakes."],
  "commit-subject": [2, 10, "“Fixed a bug” is neither imperative nor specific."],
  "keep-figures": [10, 2, "One rewrite turns 12% into 21% and drops the fall in costs."],
  "for-a-child": [3, 9, "A child can picture a kitchen in a leaf, but not photosynthesis."],
  "decline-invite": [1, 9, "“I'd love to attend” reverses the refusal."],
  "button-label": [3, 10, "“Click here to download” has four words and names nothing."],
  "remove-jargon": [8, 8, "Both are free of jargon and keep the meaning."],
  "release-note": [4, 9, "Users care about the speed, not the index."],
  "formal-apology": [3, 9, "“Messed up” is not formal."],
};
