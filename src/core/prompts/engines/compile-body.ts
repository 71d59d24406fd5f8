import { asText, type JsonObject } from "../../json";
import type { Message } from "../../models/model";
import { Mistake, noSuchReference, type Place, type PromptText } from "../prompt-text";
import { faultless, isMissing, missing } from "../rendering";
import { asTurns, toMessages } from "../roles";
import type { Body } from "../settings";
import type { Template, Variable } from "../template";
import type { Engine, Hooks, Mention } from "./engine";

/** What the front matter says of the variables. */
export interface Inputs {
  defaults: JsonObject;
  /** The paths that may be left out, and are then empty. */
  optional: Set<string>;
  /** The names that hold earlier turns. */
  threads: Set<string>;
}

type Use = Mention & Pick<Variable, "endColumn">;

const MAIN = "";

/** Makes a template of a prompt's body and the files that it includes. */
export async function compileBody(
  file: PromptText,
  body: Body,
  { engine, inputs, firstRole }: { engine: Engine; inputs: Inputs; firstRole: Message["role"] },
): Promise<Pick<Template, "variables" | "render">> {
  if (body.text.trim() === "") {
    throw new Mistake(file.placeOf(body.offset), "This prompt is empty. Write its text here.");
  }
  const linesAbove = file.placeOf(body.offset).line - 1;
  const usesByFile = new Map<string, Use[]>();

  function hooksAt(inPrompt: (place: Place) => Place): Hooks {
    return {
      inPrompt,
      isThread: (path) => inputs.threads.has(path),
      need(value, path, place) {
        if (!isMissing(value)) return value;
        const steps = path.split(".");
        if (steps.some((_, end) => inputs.optional.has(steps.slice(0, end + 1).join("."))))
          return "";
        throw missing(path, inPrompt(place));
      },
      print(value, path) {
        if (inputs.threads.has(path)) return asTurns(value);
        return isMissing(value) ? "" : asText(value);
      },
    };
  }

  /** `entry` is the place in the prompt that leads to an included file. */
  async function add(name: string, text: string, entry?: Place & { path: string }): Promise<Use[]> {
    const inPrompt = ({ line, column }: Place): Place =>
      entry ? { line: entry.line, column: entry.column } : { line: line + linesAbove, column };
    const placed = (mention: Mention): Use => {
      const place = inPrompt(mention);
      return { ...mention, ...place, endColumn: place.column + mention.name.length };
    };
    let found: ReturnType<Engine["add"]>;
    try {
      found = engine.add(name, text, hooksAt(inPrompt));
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      const inside = entry ? `In ${entry.path}, line ${error.place.line}: ` : "";
      throw new Mistake(inPrompt(error.place), `${inside}${error.message}`);
    }

    const uses = found.uses.map(placed);
    usesByFile.set(name, uses);
    for (const include of found.includes) {
      const at = placed(include);
      let inner = usesByFile.get(include.name);
      if (!inner) {
        const included = await file.read(include.path, inPrompt(include));
        if (included === undefined && include.mayBeAbsent) continue;
        if (included === undefined)
          throw new Mistake(inPrompt(include), noSuchReference(include.path));
        inner = await add(include.name, included, { ...at, path: include.path });
      }
      // Each name counts once, or files that include others twice would double the list each time.
      const required = new Set(inner.filter((use) => !use.optional).map((use) => use.name));
      const printed = new Set(inner.filter((use) => !use.tested).map((use) => use.name));
      for (const name of new Set(inner.map((use) => use.name))) {
        if (include.supplies(name)) continue;
        const tested = printed.has(name) ? undefined : true;
        uses.push({ ...at, name, optional: include.optional || !required.has(name), tested });
      }
    }
    return uses;
  }

  const variables = (await add(MAIN, body.text))
    .map((use) => toVariable(use, inputs))
    .sort((first, second) => first.line - second.line || first.column - second.column);
  const render = faultless((row) => {
    const given = Object.entries(row).filter(([, value]) => !isMissing(value));
    // A null gives way to a default, and otherwise stays for the template to test.
    const values = { ...row, ...inputs.defaults, ...Object.fromEntries(given) };
    return toMessages(engine.render(MAIN, values), firstRole);
  });
  return { variables, render };
}

function toVariable(
  { name, line, column, endColumn, optional, tested }: Use,
  inputs: Inputs,
): Variable {
  const place = { name, line, column, endColumn, ...(tested && { tested }) };
  if (Object.hasOwn(inputs.defaults, name)) return { ...place, need: "defaulted" };
  return { ...place, need: optional || inputs.optional.has(name) ? "optional" : "required" };
}
