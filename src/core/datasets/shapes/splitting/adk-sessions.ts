import { digest } from "../../../hash";
import { asText, type JsonObject } from "../../../json";
import type { GoodRecord, RawRecord } from "../../formats/record";
import { adkContent, adkText } from "../adk";
import { isBlank, isList, keyOf, listOf, member } from "../reading/values";
import { partOf, refusal } from "./parts";

/** Every turn repeats those before it, so a session's size grows with the square of its turns. */
const MAX_TURNS = 1000;

/** Gives each turn an id and the turns before it, so that it can stand alone. */
export class AdkSession {
  private readonly history: JsonObject[] = [];
  private turns = 0;
  private questionsHash = "";

  constructor(
    private readonly name?: unknown,
    private readonly shared: JsonObject = {},
  ) {}

  next(turn: RawRecord): RawRecord {
    this.turns++;
    if (!("fields" in turn)) return turn;
    if (this.turns > MAX_TURNS) {
      return refusal(turn, `This session has more than ${MAX_TURNS} turns. Split it.`);
    }
    const asked = member(turn.fields, "user_content", "query");
    const answer = adkText(member(turn.fields, "final_response", "reference"));
    // A hash of the whole input would change with the references of earlier turns.
    this.questionsHash = digest(this.questionsHash + adkText(asked), 12);
    const id = isBlank(this.name) ? this.questionsHash : `${asText(this.name)}/${this.turns}`;
    const fields = { id, ...this.shared, history: [...this.history], ...turn.fields };
    this.history.push({ role: "user", content: adkContent(asked) });
    if (!isBlank(answer)) this.history.push({ role: "assistant", content: answer });
    return { ...turn, fields };
  }
}

/** The turns of an eval set or of one of its cases. Undefined for any other record. */
export function adkTurns(record: GoodRecord): RawRecord[] | undefined {
  const key = keyOf(record.fields, "eval_cases");
  const cases = key && record.fields[key];
  if (!key || !isList(cases)) return caseTurns(record);
  return cases.flatMap((value, index) => {
    const part = partOf(record, [key, index], value);
    return ("fields" in part && caseTurns(part)) || part;
  });
}

function caseTurns(record: GoodRecord): RawRecord[] | undefined {
  const { fields } = record;
  const key = "conversation" in fields ? "conversation" : "data";
  const turns = fields[key];
  if (!isList(turns)) return undefined;
  if (key === "data" ? !isLegacyCase(fields) : !member(turns[0], "user_content")) return undefined;
  const setup = keyOf(fields, "session_input", "initial_session", "initial_state");
  const session = new AdkSession(
    member(fields, "eval_id", "name"),
    setup ? { [setup]: fields[setup] } : {},
  );
  return turns.map((turn, index) => session.next(partOf(record, [key, index], turn)));
}

function isLegacyCase({ name, data }: JsonObject): boolean {
  return name !== undefined && listOf(data).some((turn) => member(turn, "expected_tool_use"));
}

/** A legacy test file is one session, with a record for each turn. */
export function isLegacyTurn(fields: JsonObject): boolean {
  return "query" in fields && "expected_tool_use" in fields && !("history" in fields);
}
