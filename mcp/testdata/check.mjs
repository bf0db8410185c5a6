// Checks `pith mcp` with the official TypeScript client. docs/mcp.md says how to run it.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const require = createRequire(join(process.cwd(), "any.js"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const store = mkdtempSync(join(tmpdir(), "pith-"));
const client = new Client({ name: "check", version: "1" });
await client.connect(new StdioClientTransport({ command: process.argv[2] ?? "pith", args: ["mcp", "-store", store] }));

async function call(name, args, options) {
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  const text = result.content.map((block) => block.text).join("");
  if (result.isError) throw new Error(text);
  return text;
}

const node = (script) => ({ command: [process.execPath, "-e", script] });

try {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name), ["expand", "history", "peek", "reduce", "run"]);

  const log = "INFO order shipped\n".repeat(5000) + "ERROR the card was declined\n";
  const [, ref] = (await call("reduce", { text: log, key: "shop" })).match(/declined \[ref (\S+)\]/);
  assert.equal(await call("expand", { ref }), "ERROR the card was declined\n");
  assert.match(await call("expand", { ref: ref.split(":")[0] }), /call again with offset \d+/);
  assert.match(await call("history", { key: "shop" }), /1 error/);

  assert.match(await call("run", node("process.exit(3)")), /exit status 3/);
  assert.match(await call("run", { ...node("setInterval(() => {}, 1e3)"), timeout_seconds: 0.5 }), /timed out/);

  // Without progress, this call would outlast the client's patience.
  const patient = { onprogress() {}, timeout: 2500, resetTimeoutOnProgress: true };
  assert.match(await call("run", node("setTimeout(() => {}, 4000)"), patient), /exit status 0/);
  await assert.rejects(call("run", node("setInterval(() => {}, 1e3)"), { signal: AbortSignal.timeout(500) }));

  await assert.rejects(call("reduce", { text: "x", budget: 1 }), /at least 512/);
  await assert.rejects(call("reduce", { text: log.repeat(700) }), /give reduce its path/);
  await client.ping();
  console.log("ok");
} finally {
  await client.close();
  rmSync(store, { recursive: true });
}
