import { statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { codeFiles, type CodeRunner, type RunCode } from "../../core/checks/code";
import { UserError } from "../../core/errors";
import { ProcessCodeRunner } from "../../providers/programs/code-runner";
import { rootAround } from "../workspace/paths";
import { concealing, type TargetContext } from "./connect-program";

const WINDOWS = process.platform === "win32";

/** Gives each session a runner of its own. It starts nothing. */
export function connectCode(
  code: RunCode,
  { keys, timeoutSeconds }: Omit<TargetContext, "connection">,
): () => CodeRunner {
  const options = {
    ...code,
    python: pythonFor(code),
    conceal: concealing(keys),
    timeoutSeconds,
  };
  return () => new ProcessCodeRunner(options);
}

/** The user's choice, else the project's virtual environment, else the first on the PATH. */
function pythonFor({ folder, functions }: RunCode): string | undefined {
  const [file] = codeFiles({
    folder,
    functions: functions.filter(({ language }) => language === "python"),
  });
  if (file === undefined) return undefined;
  const chosen = process.env.JUDGELENS_PYTHON?.trim();
  const inProject = [folder, rootAround(folder)].map((around) =>
    join(around, ".venv", WINDOWS ? "Scripts/python.exe" : "bin/python"),
  );
  const usual = WINDOWS ? ["python", "py"] : ["python3", "python"];
  const places = chosen ? [chosen, ...onPath(chosen)] : [...inProject, ...usual.flatMap(onPath)];
  const found = places.find(isProgram);
  if (found !== undefined) return found;
  throw new UserError(
    chosen
      ? `JUDGELENS_PYTHON names ${chosen}, which is not there. Give it the path of a Python.`
      : `${file} needs Python, and there is none on the PATH. Install it, or set JUDGELENS_PYTHON to its path.`,
  );
}

function onPath(name: string): string[] {
  const endings = WINDOWS ? [".exe", ".bat", ""] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== "");
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending)));
}

function isProgram(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
