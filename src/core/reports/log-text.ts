// A CI runner obeys a line of its log that starts with `::`, or holds `##[` or `##vso[` anywhere.
// Its comparisons may skip invisible characters, so these do too.

const LEADING_COLONS = /^((?:[^\S\n\r]|[\u0085\p{Cf}])*:)(?=\p{Cf}*:)/gmu;
const HASHES = /(?<=#\p{Cf}*)#(?=\p{Cf}*(?:vso)?\[)/giu;

/** JSON may hold these as they are, and a terminal may obey them. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Puts a space into whatever would be a command. */
export function inertInLog(text: string): string {
  return text.replace(LEADING_COLONS, "$1 ").replace(HASHES, "# ");
}

/** The same for JSON, or a piece of it, whose value does not change. */
export function inertJsonInLog(json: string): string {
  return json.replace(HASHES, escapedInJson).replace(UNESCAPED_CONTROLS, escapedInJson);
}

function escapedInJson(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text must not move the cursor, reorder a line or start one of its own. */
export function onOneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ");
}
