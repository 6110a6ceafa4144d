// The timeline, and a commit or a snapshot with its diff.
import {
  ask,
  atMost,
  clock,
  count,
  day,
  facts,
  folded,
  h,
  makers,
  moment,
  notice,
  notKnownYet,
  quote,
  reasons,
  remember,
  route,
  shortId,
  titleOf,
  unfold,
} from "./dom.js";

const PAGE = 100;
const OPEN_LINES = 1500;

/** `source` names the commit or the snapshot. A commit's line leads to the file as it was then, and a snapshot's to the file as it is now. */
function hunks({ path, lines, linked }, source) {
  let number = 0;
  return lines.map((line) => {
    const text = h("span.code", null, line.slice(1));
    if (line.startsWith("@@")) number = Number(line.match(/\+(\d+)/)[1]) - 1;
    if (line[0] === "@" || line[0] === "\\")
      return h(".line.hunk", null, h("span.number"), h("span.code", null, line.replace(/^\\ /, "")));
    if (line[0] === "-") return h(".line.removed", null, h("span.number", null, "−"), text);
    number++;
    const link = linked
      ? h("a.number", { href: route("file", { id: path, ...source, line: number }), title: "Why this line?" }, number)
      : h("span.number", null, number);
    return h(line[0] === "+" ? ".line.added" : ".line", null, link, text);
  });
}

function diff(changes, source) {
  let room = OPEN_LINES;
  const sections = changes.map((change) => {
    const section = folded(
      "details.card.source",
      [
        h("span.path", null, change.path),
        h("span.plus", null, `+${change.added}`),
        h("span.minus", null, `−${change.removed}`),
        change.remarks.map((remark) => h("span.dim.remark", null, remark)),
      ],
      () => [
        hunks(change, source),
        change.cut &&
          notice(
            "The rest is too long to show",
            change.linked && [
              h("a", { href: route("file", { id: change.path, at: source.at }) }, "Open the file"),
              ". ",
            ],
            source.at ? "'git show' has all of it." : "'rekal diff' has all of it.",
          ),
      ],
    );
    unfold(section, room >= change.lines.length && !change.cut);
    room -= section.open ? change.lines.length + 1 : 0;
    return section;
  });
  return [h("h2", null, `${count(sections.length, "file")} changed`), sections];
}

export async function commit({ id }) {
  const { commit: shown, why, changes, waiting } = await ask("commit", { id });
  const noSession = waiting
    ? notKnownYet("commit")
    : notice(
        "No recorded session made this commit",
        "If it is a teammate's, ",
        h("code", null, "rekal sync"),
        " may bring one.",
      );
  const content = [
    h("h1", null, shown.subject),
    facts(h("span.hash", null, shown.sha.slice(0, 12)), shown.author, moment(shown.ts)),
    shown.body && h("p.raw.message", null, shown.body),
    h("h2", null, "Why"),
    reasons(why),
    why.sessions.length > 0 ? makers(why, "made it") : noSession,
    diff(changes, { at: shown.sha }),
  ];
  return { title: shown.subject, content };
}

export async function snapshot({ id }) {
  const { snapshot: shown, difference, changes } = await ask("snapshot", { id });
  const said = ({ session_id: session, title, turns }) =>
    h(
      "article.card",
      null,
      h("h3", null, title),
      turns
        .slice(-5)
        .map(({ index, role, content }) => quote({ session_id: session, turn: index, role }, content.slice(0, 300))),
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
    diff(changes, { snapshot: shown.id }),
  ];
  return { title: "Snapshot", content };
}

const chip = (part) =>
  h(
    "a.chip",
    { href: route("session", { id: part.session_id, turn: part.first_turn }), title: part.title },
    h("span.dim", null, part.evidence.length > 0 ? "made by " : "captured "),
    titleOf(part),
  );

// A merge's sessions are those of all that it brought in. They are asked for once it is in view.
const merges = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((each) => each.isIntersecting)) {
    merges.unobserve(target);
    ask("merged", { id: target.dataset.sha }).then(
      (sessions) => {
        if (sessions.length === 0) return;
        for (const old of target.querySelectorAll(".chip, .others")) old.remove();
        target.lastChild.append(...sessions.map(chip));
        target.classList.replace("plain", "told");
      },
      (failure) => target.lastChild.append(facts(failure.message)),
    );
  }
});

/** Without an address, the title is no link. */
function entry(kind, time, href, title, details, sessions = []) {
  const heading = href ? h("a.title.stop", { href }, title) : h("span.title", null, title);
  const element = h(
    `.entry.${kind}`,
    null,
    h("time", null, clock(time)),
    h("div", null, heading, facts(details), atMost(4, sessions.map(chip))),
  );
  return { time: Date.parse(time), element };
}

export async function timeline({ limit = PAGE }) {
  const { branch, other_branches: otherBranches, commits, log, snapshots, ...kinds } = await ask("timeline", { limit });
  const [merging, replaced] = [new Set(kinds.merges), new Set(kinds.replaced)];
  const known = Map.groupBy(log.checkpoints, (checkpoint) => checkpoint.git_sha);
  const listed = new Set(commits.map((each) => each.sha));
  const more = commits.length >= limit;
  const oldest = more ? Date.parse(commits.at(-1).ts) : 0;
  const ofCommit = (sha, time, subject, author) => {
    const records = known.get(sha) ?? [];
    const details = [
      h("span.hash", null, sha.slice(0, 7)),
      author,
      otherBranches[sha] && h("span.badge.branch.in-progress", null, `on ${otherBranches[sha]}`),
      records.some((record) => record.id) && h("span.badge", null, "checkpoint"),
      replaced.has(sha) &&
        h("span.badge.replaced", { title: "It was amended, rebased or dropped: no branch has it" }, "replaced"),
    ];
    const kind = records.length > 0 ? "told" : "plain";
    const made = entry(
      replaced.has(sha) ? "gone" : kind,
      time,
      subject !== null && route("commit", { id: sha }),
      subject ?? "A commit that git no longer has",
      details,
      records.flatMap((record) => record.sessions),
    );
    made.element.dataset.sha = sha;
    if (merging.has(sha)) merges.observe(made.element);
    return made;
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
    remember("timeline", { limit: limit * 2 });
    target.disabled = true;
    dispatchEvent(new Event("hashchange"));
  };
  const here = branch ?? "the detached HEAD";
  const heading = facts(
    Object.keys(otherBranches).length > 0
      ? `The commits of ${here}. Those of other local branches are marked.`
      : `The commits of ${here}.`,
  );
  const content =
    entries.length > 0
      ? [commits.length > 0 && heading, days, more && h("button.more", { onclick }, "Show older")]
      : notice("Nothing has happened yet", "Make a commit, or run ", h("code", null, "rekal freeze"), ".");
  return { title: "Timeline", content };
}
