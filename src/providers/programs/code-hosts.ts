// The programs that load the author's functions, and call one for each line of JSON that they get.
// They are text, so that they need no file beside the bundle. A reply is one line that starts with
// the request's token, and holds { value }, { threw } or { fault }.

/** It talks over descriptor 3, which leaves the standard streams to the function. */
export const JAVASCRIPT_HOST = String.raw`(() => {
const { createRequire } = require("node:module");
const { Socket } = require("node:net");
const { basename } = require("node:path");
const { createInterface } = require("node:readline");
const { pathToFileURL } = require("node:url");
const { parse, stringify } = JSON;
const AsyncFunction = (async () => {}).constructor;

async function load({ path, name, inline }) {
  if (inline) {
    const made = new AsyncFunction("require", ...inline.parameters, inline.body);
    return made.bind(undefined, createRequire(path));
  }
  const module = await import(pathToFileURL(path).href);
  const places = name
    ? [module[name], module.default?.[name]]
    : [module.default, module.default?.default, module.check, module.default?.check];
  return places.find((one) => typeof one === "function");
}

function describe(error, { path, inline }) {
  const url = pathToFileURL(path).href;
  const frames = inline ? [] : String(error?.stack).split("\n");
  const frame = frames.find((one) => one.includes(url) || one.includes(path));
  const line = /:(\d+)(?::\d+\)?)?$/.exec(frame ?? "")?.[1];
  const said = error instanceof Error || typeof error !== "object" ? String(error) : stringify(error);
  return line ? said + " (" + basename(path) + ":" + line + ")" : said;
}

function finite(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error("it holds " + value);
  return value;
}

async function answer(request) {
  let call, value;
  try {
    call = await load(request);
  } catch (error) {
    return stringify({ fault: "could not be loaded: " + describe(error, request) });
  }
  if (!call) {
    const wanted = request.name ?? "as its default, and none named check";
    return stringify({ fault: "exports no function " + wanted });
  }
  try {
    value = await call(...request.args);
  } catch (error) {
    return stringify({ threw: describe(error, request) });
  }
  try {
    return stringify({ value }, finite);
  } catch (error) {
    return stringify({ fault: "returned something that is not JSON: " + error.message });
  }
}

const channel = new Socket({ fd: 3 });
channel.on("close", () => process.exit());
createInterface({ input: channel }).on("line", async (line) => {
  const request = parse(line);
  channel.write(request.token + (await answer(request)) + "\n");
});
})()`;

/** It takes the standard streams for itself, and points the function's at standard error. */
export const PYTHON_HOST = String.raw`
import os, sys
sys.path[:] = [folder for folder in sys.path if folder]
import ast, importlib.util, json, traceback

requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
modules = {}

def load(request):
    path, inline = request["path"], request.get("inline")
    for folder in (os.getcwd(), os.path.dirname(path)):
        if folder not in sys.path:
            sys.path.insert(0, folder)
    if inline:
        # Indenting the body as text would change the strings in it that span lines.
        tree = ast.parse("def inline(%s): pass" % ", ".join(inline["parameters"]))
        tree.body[0].body = ast.parse(inline["body"], "<inline>").body or tree.body[0].body
        names = {}
        exec(compile(tree, "<inline>", "exec"), names)
        return names["inline"]
    if path not in modules:
        spec = importlib.util.spec_from_file_location("script_%d" % len(modules), path)
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        # Compiled from its text, as cached bytecode can miss an edit within the same second.
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), module.__dict__)
        modules[path] = module
    return getattr(modules[path], request.get("name", "check"), None)

def describe(error, path):
    lines = [one.lineno for one in traceback.extract_tb(error.__traceback__) if one.filename == path]
    said = "%s: %s" % (type(error).__name__, error)
    return "%s (%s:%d)" % (said, os.path.basename(path), lines[-1]) if lines else said

def plain(value):
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    raise TypeError("it holds a value of type " + type(value).__name__)

async def awaited(value):
    return await value

def answer(request):
    try:
        call = load(request)
    except Exception as error:
        return json.dumps({"fault": "could not be loaded: " + describe(error, request["path"])})
    if not callable(call):
        return json.dumps({"fault": "has no function " + request.get("name", "check")})
    try:
        value = call(*request["args"])
        if hasattr(value, "__await__"):
            import asyncio
            value = asyncio.run(awaited(value))
    except Exception as error:
        return json.dumps({"threw": describe(error, request["path"])})
    try:
        return json.dumps({"value": value}, allow_nan=False, default=plain)
    except Exception as error:
        return json.dumps({"fault": "returned something that is not JSON: %s" % error})

for line in requests:
    request = json.loads(line)
    replies.write(("\n" + request["token"] + answer(request) + "\n").encode())
    replies.flush()
`;
