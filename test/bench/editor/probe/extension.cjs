// Shares the extension host with JudgeLens, and takes orders over loopback.
const { writeFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");

/** Starts a clock. Its CPU time is the thread's own where Node can tell, else the process's. */
function stopwatch() {
  const usage = () => process.threadCpuUsage?.() ?? process.cpuUsage();
  const [start, before] = [performance.now(), usage()];
  return () => {
    const { user, system } = usage();
    const cpuMs = (user + system - before.user - before.system) / 1000;
    return { ms: performance.now() - start, cpuMs };
  };
}

let longest = { ms: 0, cpuMs: 0 };
let sinceBeat = stopwatch();

function beat() {
  const { ms, cpuMs } = sinceBeat();
  longest = { ms: Math.max(longest.ms, ms), cpuMs: Math.max(longest.cpuMs, cpuMs) };
  sinceBeat = stopwatch();
}

const orders = {
  async activate(id) {
    const extension = vscode.extensions.getExtension(id);
    if (extension.isActive) throw new Error(`${id} is active already.`);
    const elapsed = stopwatch();
    await extension.activate();
    return elapsed();
  },
  takeStall() {
    beat();
    const stall = longest;
    longest = { ms: 0, cpuMs: 0 };
    return stall;
  },
  start(command, path) {
    void vscode.commands.executeCommand(command, ...(path ? [vscode.Uri.file(path), []] : []));
    return null;
  },
};

exports.activate = () => {
  setInterval(beat, 1);
  const server = createServer(async (request, response) => {
    try {
      const [name, ...args] = await json(request);
      response.end(JSON.stringify(await orders[name](...args)));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  server.listen(0, "127.0.0.1", () => {
    writeFileSync(process.env.PROBE_PORT_FILE, String(server.address().port));
  });
};
