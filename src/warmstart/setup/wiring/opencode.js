// Passes OpenCode's events to `warmstart hook opencode`, which makes every decision.
import { execFile } from "node:child_process";

const PROGRAMS = __PROGRAMS__; // tried in order, from the repository's root
const NOTICE = __NOTICE__;

// The reply, or null if the program is missing, fails or hangs. None of those may stop the agent.
const run = ([program, ...words], payload, cwd) =>
  new Promise((resolve) => {
    const options = { cwd, timeout: 30_000, maxBuffer: 64 << 20, windowsHide: true };
    const child = execFile(program, [...words, "hook", "opencode"], options, (error, printed) =>
      resolve(error ? null : printed || "{}"),
    );
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => null);

export const Warmstart = async ({ client, directory, worktree }) => {
  const attended = !process.argv.includes("run");
  const parents = new Map(); // a subagent's session, to the session that started the work
  const briefs = new Map();
  const reminded = new Set();
  const toast = (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});

  async function send(event, id, fields = {}) {
    const who = parents.has(id) ? { session_id: parents.get(id), agent_id: id } : { session_id: id };
    const payload = { hook_event_name: event, cwd: directory, attended, ...who, ...fields };
    for (const program of PROGRAMS) {
      const reply = await run(program, payload, worktree);
      if (reply?.notice) toast(reply.notice);
      if (reply) return reply;
    }
    if (event === "SessionStart" && fields.source === "startup") toast(NOTICE);
    return {};
  }

  function brief(id, source = "startup") {
    if (source === "compact" || !briefs.has(id)) {
      briefs.set(id, send(parents.has(id) ? "SubagentStart" : "SessionStart", id, { source }));
    }
    return briefs.get(id);
  }

  async function remind(id) {
    const { context } = await send("Stop", id, { stop_hook_active: reminded.delete(id) });
    if (!context) return;
    reminded.add(id);
    await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: context }] } });
  }

  const call = ({ tool, callID }, args) => ({ tool_name: tool, tool_use_id: callID, tool_input: args });

  return {
    // The system prompt is made anew for each request, so the brief is there after compaction too.
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const { context } = sessionID ? await brief(sessionID) : {};
      if (context) system.push(context);
    },

    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.find((part) => part.type === "text" && !part.synthetic);
      if (!typed || parents.has(sessionID) || reminded.has(sessionID)) return;
      await brief(sessionID);
      const { deny, context } = await send("UserPromptSubmit", sessionID, { prompt: typed.text });
      // The prompt mentions a retired file, which has been attached by now: send the refusal instead.
      if (deny) parts.splice(0, parts.length, typed);
      if (deny || context) parts.push({ ...typed, id: `${typed.id}w`, text: deny || context, synthetic: true });
    },

    async "tool.execute.before"(input, { args }) {
      const { deny } = await send("PreToolUse", input.sessionID, call(input, args));
      if (deny) throw new Error(deny);
    },

    async "tool.execute.after"(input, result) {
      // A built-in tool gives `output`, and an MCP tool blocks of `content`.
      const blocks = result?.content?.filter((block) => block.type === "text") ?? [];
      const slots = typeof result?.output === "string" ? [[result, "output"]] : blocks.map((b) => [b, "text"]);
      const fields = { ...call(input, input.args), tool_outputs: slots.map(([holder, key]) => holder[key]) };
      const { outputs, context } = await send("PostToolUse", input.sessionID, fields);
      slots.forEach(([holder, key], index) => {
        if (outputs) holder[key] = outputs[index];
        if (context && index === slots.length - 1) holder[key] += `\n\n${context}`;
      });
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.WARMSTART_SESSION = parents.get(sessionID) ?? sessionID;
    },

    async "experimental.session.compacting"({ sessionID }, summariser) {
      const { context } = await send("PreCompact", sessionID);
      if (context) summariser.context.push(context);
    },

    async event({ event: { type, properties } }) {
      const { sessionID: id, info } = properties ?? {};
      if (type === "session.created" && info.parentID) {
        parents.set(info.id, parents.get(info.parentID) ?? info.parentID);
      } else if (type === "session.compacted") {
        brief(id, "compact");
      } else if (type === "session.idle" && attended && !parents.has(id)) {
        await remind(id).catch(() => {});
      }
    },

    async dispose() {
      const sessions = [...briefs.keys()].filter((id) => !parents.has(id));
      await Promise.all(sessions.map((id) => send("SessionEnd", id)));
    },
  };
};
