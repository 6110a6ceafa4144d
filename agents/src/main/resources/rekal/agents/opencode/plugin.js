// Written by 'rekal init --agent'. It tells rekal what happens, and passes on what rekal recalls.
import { spawn } from "node:child_process";

const COMMAND = 'sh "$(git rev-parse --git-common-dir 2>/dev/null)/rekal/hook" hook --agent opencode';
const TOOLS = new Set(["bash", "edit", "multiedit", "write", "patch", "apply_patch"]);

function ask(folder, event) {
  return new Promise((resolve) => {
    const hook = spawn("sh", ["-c", COMMAND], { cwd: folder, stdio: ["pipe", "pipe", "ignore"] });
    let answer = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => {
      answer += text;
    });
    hook.on("error", () => resolve("")).on("close", () => resolve(answer.trim()));
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
  });
}

export const Rekal = async ({ directory }) => {
  // By session. The system prompt is made anew for each request, so what was recalled at the start is kept.
  const openings = new Map();
  return {
    event: async ({ event }) => {
      const session = event.properties?.sessionID;
      if (event.type === "session.idle") await ask(directory, { event: "pause", session });
      if (event.type === "session.compacted") openings.set(session, ask(directory, { event: "compacted", session }));
    },
    "experimental.session.compacting": async ({ sessionID: session }) => {
      await ask(directory, { event: "pause", session });
    },
    "experimental.chat.system.transform": async ({ sessionID: session }, { system }) => {
      if (session && !openings.has(session)) openings.set(session, ask(directory, { event: "start", session }));
      const opening = await openings.get(session);
      if (opening) system.push(opening);
    },
    "tool.execute.after": async ({ tool, sessionID: session, args }, result) => {
      const exit = result?.metadata?.exit;
      if (!TOOLS.has(tool) || exit === 0) return;
      const deleted = result.metadata?.files?.filter((file) => file.type === "delete");
      const event = { event: "tool", session, tool, args, exit, output: result.output, deleted };
      const recalled = await ask(directory, event);
      if (recalled) result.output += `\n\n${recalled}`;
    },
  };
};
