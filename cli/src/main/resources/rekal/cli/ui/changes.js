// The timeline, and a commit or a snapshot with its diff.
import {
  ask,
  clock,
  count,
  day,
  facts,
  h,
  maker,
  moment,
  notice,
  quote,
  reasons,
  route,
  shortId,
  titleOf,
} from "./dom.js";

const PAGE = 100;
const OPEN_LINES = 1500;

function parse(patch) {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .map((section) => {
      const lines = section.replace(/\n$/, "").split("\n");
      const start = lines.findIndex((line) => line.startsWith("@@"));
      const header = start < 0 ? lines : lines.slice(0, start);
      const path =
        header
          .find((line) => line.startsWith("+++ b/"))
          ?.slice(6)
          .replace(/\t$/, "") ?? lines[0].replace(/.* "?b\//, "");
      return { path, lines: start < 0 ? header.slice(1).map((line) => `\\ ${line}`) : lines.slice(start) };
    });
}

/** An added line leads to the file as it is now, where the same text may stand elsewhere. */
function hunks({ path, lines }) {
  let number = 0;
  return lines.map((line) => {
    const text = h("span.code", null, line.slice(1));
    if (line.startsWith("@@")) number = Number(line.match(/\+(\d+)/)[1]) - 1;
    if (line[0] === "@" || line[0] === "\\")
      return h(".line.hunk", null, h("span.number"), h("span.code", null, line.replace(/^\\ /, "")));
    if (line[0] === "-") return h(".line.removed", null, h("span.number", null, "−"), text);
    const link = h(
      "a.number",
      { href: route("file", { id: path, line: ++number, text: line.slice(1, 200) }), title: "Why this line?" },
      number,
    );
    return h(line[0] === "+" ? ".line.added" : ".line", null, link, text);
  });
}

function diff({ text, cut }) {
  let room = OPEN_LINES;
  const sections = parse(text).map((change) => {
    const tally = (sign) => change.lines.filter((line) => line[0] === sign).length;
    const section = h(
      "details.card.source",
      null,
      h(
        "summary",
        null,
        h("span.path", null, change.path),
        h("span.plus", null, `+${tally("+")}`),
        h("span.minus", null, `−${tally("-")}`),
      ),
    );
    section.addEventListener("toggle", () => section.append(h("div", null, hunks(change))), { once: true });
    section.open = room >= change.lines.length;
    room -= section.open ? change.lines.length : 0;
    return section;
  });
  return [
    h("h2", null, `${count(sections.length, "file")} changed`),
    sections,
    cut && notice("The rest is too long to show", "Read it with git."),
  ];
}

export async function commit({ id }) {
  const { commit: shown, why, patch } = await ask("commit", { id });
  const content = [
    h("h1", null, shown.subject),
    facts(h("span.hash", null, shown.sha.slice(0, 12)), shown.author, moment(shown.ts)),
    shown.body && h("p.raw.message", null, shown.body),
    h("h2", null, "Why"),
    reasons(why),
    why.sessions.length > 0
      ? why.sessions.map(maker)
      : notice(
          "No recorded session made this commit",
          "If it is a teammate's, ",
          h("code", null, "rekal sync"),
          " may bring one.",
        ),
    diff(patch),
  ];
  return { title: shown.subject, content };
}

export async function snapshot({ id }) {
  const { snapshot: shown, difference, patch } = await ask("snapshot", { id });
  const said = ({ session_id: session, title, turns }) =>
    h(
      "article.card",
      null,
      h("h3", null, title),
      turns.slice(-5).map((turn) => quote(session, turn.index, turn.role, turn.content.slice(0, 300))),
    );
  const content = [
    h("h1", null, shown.message || "Snapshot"),
    facts(
      moment(shown.ts),
      count(shown.files, "file"),
      `against the ${difference.from.kind} before it`,
      h("code", null, `rekal thaw ${shortId(shown.id)}`),
    ),
    difference.sessions.length > 0 && [h("h2", null, "Last said in between"), difference.sessions.slice(-5).map(said)],
    diff(patch),
  ];
  return { title: "Snapshot", content };
}

function entry(kind, time, href, title, details, sessions = []) {
  const chip = (part) =>
    h(
      "a.chip",
      { href: route("session", { id: part.session_id, turn: part.first_turn }) },
      h("span.dim", null, part.evidence.length > 0 ? "made by " : "captured "),
      titleOf(part),
    );
  const element = h(
    `.entry.${kind}`,
    null,
    h("time", null, clock(time)),
    h("div", null, h("a.stop", { href }, title), facts(details), sessions.slice(0, 4).map(chip)),
  );
  return { time: Date.parse(time), element };
}

export async function timeline({ limit = PAGE }) {
  const { commits, log, snapshots } = await ask("timeline", { limit });
  const known = Map.groupBy(log.checkpoints, (checkpoint) => checkpoint.git_sha);
  const listed = new Set(commits.map((each) => each.sha));
  const more = commits.length >= limit;
  const oldest = more ? Date.parse(commits.at(-1).ts) : 0;
  const ofCommit = (sha, time, subject, author) => {
    const records = known.get(sha) ?? [];
    const details = [
      h("span.hash", null, sha.slice(0, 7)),
      author,
      records.some((record) => record.id) && h("span.badge", null, "checkpoint"),
    ];
    return entry(
      records.length > 0 ? "told" : "plain",
      time,
      route("commit", { id: sha }),
      subject ?? "A commit that git no longer has",
      details,
      records.flatMap((record) => record.sessions),
    );
  };
  const entries = [
    ...commits.map((each) => ofCommit(each.sha, each.ts, each.subject, each.author)),
    ...[
      ...log.checkpoints
        .filter((each) => each.id && !listed.has(each.git_sha))
        .map((each) => ofCommit(each.git_sha, each.ts, each.subject, each.user_email)),
      ...snapshots.map((each) =>
        entry("frozen", each.ts, route("snapshot", { id: each.id }), each.message || "Snapshot", [
          h("span.badge", null, "snapshot"),
          count(each.files, "file"),
        ]),
      ),
    ].filter((each) => each.time >= oldest),
  ].sort((a, b) => b.time - a.time);
  const days = [...Map.groupBy(entries, (each) => day(each.time))].map(([date, own]) => [
    h("h2", null, date),
    own.map((each) => each.element),
  ]);
  const onclick = ({ target }) => {
    history.replaceState({ scroll: scrollY }, "", route("timeline", { limit: limit * 2 }));
    target.disabled = true;
    dispatchEvent(new Event("hashchange"));
  };
  const content =
    entries.length > 0
      ? [days, more && h("button.more", { onclick }, "Show older")]
      : notice("Nothing has happened yet", "Make a commit, or run ", h("code", null, "rekal freeze"), ".");
  return { title: "Timeline", content };
}
