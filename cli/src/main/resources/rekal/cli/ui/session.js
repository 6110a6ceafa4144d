// The conversation reader.
import { statements, toTurn } from "./digest.js";
import {
  ask,
  clock,
  count,
  day,
  facts,
  fileLink,
  folded,
  h,
  hash,
  moment,
  notice,
  route,
  shortId,
  snippet,
  titleOf,
  toQuote,
  unfold,
} from "./dom.js";
import { markdown, typed } from "./markdown.js";
import { markQuote, unmark } from "./quoted.js";

const OUTCOMES = { error: "failed", refused: "refused" };
const WORDLESS = /^\[(EXPIRED|NOT SHARED|FORGOTTEN)\]$/;

/** Why a turn has lost its words, if it has. */
const lossOf = (turn) => turn.content.match(WORDLESS)?.[1].toLowerCase();

function body(turn) {
  if (!lossOf(turn)) return turn.role === "human" ? typed(turn.content) : markdown(turn.content);
  return (
    turn.cited.length > 0 && [
      h(".dim.caption", null, "Notes cite this of it:"),
      h(
        ".prose",
        null,
        turn.cited.map((statement) => h("blockquote.cited", null, snippet(statement))),
      ),
    ]
  );
}

function calls(list) {
  const tools = [...Map.groupBy(list, (call) => call.tool)].map(([tool, uses]) =>
    uses.length > 1 ? `${tool} ×${uses.length}` : tool,
  );
  const ended = Object.entries(OUTCOMES)
    .map(([outcome, word]) => [list.filter((call) => call.outcome === outcome).length, word])
    .filter(([number]) => number > 0)
    .map(([number, word]) => h("span.badge.reverted", null, `${number} ${word}`));
  return folded("details.calls", [`${count(list.length, "tool call")}: ${tools.join(", ")} `, ended], () =>
    list.map((call) =>
      h(
        ".call",
        null,
        h("b", null, call.tool),
        " ",
        OUTCOMES[call.outcome] && [h("span.badge.reverted", null, OUTCOMES[call.outcome]), " "],
        call.target,
        call.cut && "…",
        call.errors.map((error) => h(".minus", null, error)),
      ),
    ),
  );
}

function rawSwitch(turn) {
  const onclick = ({ target }) => {
    target.ariaPressed = target.ariaPressed !== "true";
    target
      .closest(".turn")
      .querySelector(".prose")
      .replaceWith(target.ariaPressed === "true" ? h(".prose.raw", null, turn.content) : markdown(turn.content));
  };
  return h("button.raw-switch", { onclick, title: "Show it as it was written" }, "raw");
}

const commitMark = (commit) =>
  h(
    "a.event.made",
    { href: route("commit", { id: commit.sha }) },
    h("span.hash", null, commit.sha.slice(0, 7)),
    commit.subject,
  );
const subagentMark = (agent) =>
  h(
    "a.event",
    { href: route("session", { id: agent.id }) },
    h("span.role", null, "subagent"),
    `${agent.title} (${count(agent.turns, "turn")})`,
  );

/** The index of the last turn up to a time. git's times are whole seconds. */
function turnAt(turns, time) {
  const end = Date.parse(time) + 999;
  return (turns.findLast((turn) => turn.ts && Date.parse(turn.ts) <= end) ?? turns.at(turns[0]?.ts ? 0 : -1))?.index;
}

/** A note may cite a subagent, whose turns are on a page of their own. */
function digestOf(digest, id, go) {
  const lines = statements(digest, (source, said) =>
    source.session_id === id ? go(source.turn, source.turn, said) : toTurn(source, said),
  );
  return (
    lines.length > 0 && h("details.card.digest", { open: true }, h("summary", null, "Digest"), h("div", null, lines))
  );
}

export async function session({ id, turn: wanted, quote, call }) {
  const { conversation, fate, present, digest, commits, subagents } = await ask("session", { id });
  const { session: about, turns } = conversation;
  const callsAfter = Map.groupBy(conversation.tool_calls, (call) => call.turn);
  const events = [
    ...commits.map((commit) => [commit.ts, commitMark(commit)]),
    ...subagents.map((agent) => [agent.ts, subagentMark(agent)]),
  ];
  const eventsAfter = Map.groupBy(
    events.sort(([a], [b]) => Date.parse(a) - Date.parse(b)),
    ([time]) => turnAt(turns, time),
  );

  function reveal(index) {
    document.querySelector(".turn.linked")?.classList.remove("linked");
    const target = document.getElementById(`turn-${index}`);
    target?.classList.add("linked");
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  }

  function revealQuote(index, words, inCall) {
    unmark(reader);
    const turn = document.getElementById(`turn-${index}`) ?? (turns.length === 0 ? reader : null);
    const part = turn?.querySelector(inCall ? ".calls" : ".prose");
    if (!part) return;
    if (inCall) unfold(part);
    markQuote(part, words)?.scrollIntoView({ block: "center" });
  }

  function go(index, label, said = "") {
    const href = toQuote({ session_id: id, turn: index }, said);
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      history.replaceState(history.state, "", href);
      reveal(index);
      revealQuote(index, said);
    };
    return h("a.anchor", { href, title: `Turn ${index}`, onclick }, label);
  }

  const isBlank = (turn) =>
    lossOf(turn) &&
    turn.cited.length === 0 &&
    `${turn.index}` !== wanted &&
    !callsAfter.has(turn.index) &&
    !eventsAfter.has(turn.index);

  /** One line stands for a run of turns of which nothing is left. It is given at the first of them. */
  function blanks(at) {
    const loss = lossOf(turns[at]);
    const isAlike = (turn) => turn && isBlank(turn) && lossOf(turn) === loss;
    if (isAlike(turns[at - 1])) return null;
    let end = at;
    while (isAlike(turns[end])) end++;
    return h(".gap", null, `${count(end - at, "turn")} ${loss}`);
  }

  const whole = (turn, at) =>
    h(
      `section.turn.stop.${turn.role}${turn.abandoned ? ".rewound" : ""}`,
      { id: `turn-${turn.index}`, tabIndex: -1 },
      facts(
        h(`span.role.${turn.role}`, null, turn.role),
        day(turn.ts) === day(turns[at - 1]?.ts) ? clock(turn.ts) : moment(turn.ts),
        turn.abandoned && "rewound",
        lossOf(turn) && h("span.badge.lost", null, lossOf(turn)),
        [[turn.role !== "human" && !lossOf(turn) && rawSwitch(turn), go(turn.index, `#${turn.index}`)]],
      ),
      body(turn),
      callsAfter.has(turn.index) && calls(callsAfter.get(turn.index)),
      eventsAfter.get(turn.index)?.map(([, mark]) => mark),
    );
  const view = (turn, at) => [
    turn.index > (turns[at - 1]?.index ?? -1) + 1 && h(".gap", null, "Some turns here were not shared"),
    isBlank(turn) ? blanks(at) : whole(turn, at),
  ];

  const prompts = turns.filter((turn) => turn.role === "human" && !lossOf(turn));
  // In a narrow window the outline has no column of its own, and is folded.
  const onclick = ({ target }) => (target.ariaExpanded = target.ariaExpanded !== "true");
  const outline = h(
    "aside",
    null,
    h("button.outline-switch", { onclick, "aria-expanded": false }, "Prompts, files and id"),
    prompts.length > 1 && [h("h4", null, "Prompts"), prompts.map((turn) => go(turn.index, turn.content.slice(0, 80)))],
    about.files.length > 0 && [
      h("h4", null, "Files"),
      about.files.map((path) => fileLink(path, path.split("/").at(-1), present)),
    ],
    h("h4", null, "Go on with it"),
    h("code", null, `rekal resume ${shortId(conversation.session_id)}`),
  );
  const heading = h(
    "header",
    null,
    h("h1", null, titleOf(about)),
    facts(
      about.parent_session_id &&
        h("a", { href: route("session", { id: about.parent_session_id }) }, "A subagent of this session"),
      moment(about.started_at),
      about.author,
      about.source,
      about.branch,
      count(turns.length, "turn"),
      about.commits.slice(0, 8).map(hash),
      fate && h(`span.badge.${about.code.state}`, null, fate),
    ),
  );
  const reader = h(
    "div",
    null,
    wanted !== undefined &&
      turns.length > 0 &&
      !turns.some((turn) => `${turn.index}` === wanted) &&
      notice(`This session has no turn ${wanted} here`, `Its last is ${turns.at(-1).index}.`),
    digestOf(digest, conversation.session_id, go),
    turns.length > 0 ? turns.map(view) : calls(conversation.tool_calls),
  );
  const shown = () => {
    if (wanted !== undefined) reveal(wanted);
    if (quote) revealQuote(wanted, quote, call);
  };
  return { title: about.title, content: [heading, outline, reader], shown };
}
