// The list of files, and a file with each line's session in the gutter.
import {
  ask,
  count,
  facts,
  fill,
  h,
  hash,
  loading,
  maker,
  makers,
  notice,
  notKnownYet,
  reasons,
  remember,
  route,
} from "./dom.js";
import { followed } from "./followed.js";
import { coloured } from "./markdown.js";

const LISTED = 300;
const STRETCH = 200;
const GOLDEN_ANGLE = 137.5;

export async function files({ q = "" }) {
  const paths = await ask("files");
  const list = h("div");
  function filter(text) {
    const words = text.toLowerCase().split(/\s+/);
    const found = paths.filter((path) => words.every((word) => path.toLowerCase().includes(word)));
    const row = (path) => {
      const cut = path.lastIndexOf("/") + 1;
      return h(
        "a.row.stop",
        { href: route("file", { id: path }) },
        h("span.dim", null, path.slice(0, cut)),
        path.slice(cut),
      );
    };
    fill(
      list,
      found.length === 0
        ? notice("No such file", "Type any parts of a path. Ignored files are left out.")
        : [
            facts(count(found.length, "file"), found.length > LISTED && `the first ${LISTED} are listed`),
            h(".card.list", null, found.slice(0, LISTED).map(row)),
          ],
    );
  }
  const oninput = ({ target }) => {
    remember("files", { q: target.value });
    filter(target.value);
  };
  const input = h("input.query", {
    type: "search",
    value: q,
    placeholder: "Find a file",
    "aria-label": "Find a file",
    spellcheck: false,
    oninput,
  });
  filter(q);
  return { title: "Files", content: [input, list], shown: () => input.focus({ preventScroll: true }) };
}

function noSession(why, waiting) {
  if (why.asked === 0) return notice("This line is blank");
  return waiting
    ? notKnownYet("line")
    : notice(
        "No recorded session wrote this line",
        "It was typed by hand, or its conversation was not captured or shared.",
      );
}

function explanation({ why, origin, detours, waiting }, line) {
  const [near] = why.nearby;
  return [
    h("h2", null, `${why.path.split("/").at(-1)}, line ${line}`),
    why.commit ? facts(hash(why.commit), why.subject) : why.asked > 0 && facts("Not committed yet"),
    origin &&
      h(
        ".facts.origin",
        null,
        h(
          "span",
          null,
          "Grew from a line of ",
          h("a", { href: route("commit", { id: origin.commit }) }, h("span.hash", null, origin.commit.slice(0, 7))),
          " ",
          origin.subject,
        ),
      ),
    reasons(why),
    why.sessions.length > 0
      ? makers(why, "wrote it", detours)
      : [
          noSession(why, waiting),
          near && [
            h(
              "h4",
              null,
              detours[near.session_id] ? "A session wrote the line that it grew from" : "A session that came close",
            ),
            maker(near, detours[near.session_id]),
          ],
        ],
  ];
}

function aboutTheGutter(sessions, waiting) {
  if (waiting) return "Some commits are not captured yet, so the gutter may lack their sessions.";
  return sessions > 0
    ? "A colour in the gutter is the session that wrote it."
    : "No recorded session wrote any line of this file.";
}

/** A session's lines run on over blank ones. */
function bridged(writers, lines) {
  const owners = [...writers];
  let last = -1;
  for (const [at, writer] of writers.entries()) {
    if (writer >= 0 && writer === writers[last]) owners.fill(writer, last, at);
    if (lines[at].trim()) last = at;
  }
  return owners;
}

// The file that was last shown, so that a reload can find a line of it again.
let last;

// With `snapshot` or `reloaded`, the line's number is that of an earlier text: the snapshot's, or that version's.
export async function file({ id, at: commit, line: given, snapshot, reloaded }) {
  const { text, version, writers, titles, now, frozen, waiting } = await ask("file", { id, at: commit, snapshot });
  const lines = text.split("\n");
  const ofEarlierText = snapshot || reloaded;
  const earlier = frozen ?? (last?.id === id && last.version === reloaded ? last.text : undefined);
  const wanted = ofEarlierText ? earlier && followed(earlier, text, Number(given)) : given;
  last = { id, version, text };
  const owners = bridged(writers, lines);
  const panel = h(
    "aside.why",
    { "aria-live": "polite" },
    notice("Click a line to read why", aboutTheGutter(titles.length, waiting)),
  );
  let chosen;

  function changed(line) {
    const again = route("file", { id, line, reloaded: version });
    return notice(
      "This file has changed since it was opened",
      h("a.reload", { href: again }, "Reload it"),
      " to read why.",
    );
  }

  async function choose(line) {
    rows[chosen - 1]?.classList.remove("linked");
    chosen = line;
    rows[line - 1].classList.add("linked");
    remember("file", { id, at: commit, line });
    panel.classList.add("open");
    fill(panel, loading("Asking git and the ledger…"));
    const content = await ask("why", { id, at: commit, version, line }).then(
      (answer) => (answer.changed ? changed(line) : explanation(answer, line)),
      (failure) => notice("No answer", failure.message),
    );
    if (chosen === line)
      fill(
        panel,
        h("button.close", { "aria-label": "Close", onclick: () => panel.classList.remove("open") }, "×"),
        content,
      );
  }

  const rows = coloured(text.replaceAll("\r", ""), id.split(/[./]/).at(-1)).map((code, at) => {
    const title = titles[owners[at]] ?? "";
    return h(
      `.line.stop${owners[at] >= 0 ? ".owned" : ""}`,
      {
        id: `line-${at + 1}`,
        tabIndex: -1,
        "--hue": 170 + owners[at] * GOLDEN_ANGLE,
        onclick: () => choose(at + 1),
        onkeydown: ({ key }) => key === "Enter" && choose(at + 1),
      },
      h("span.gutter", { title }, owners[at - 1] !== owners[at] && title),
      h("span.number", null, at + 1),
      h("span.code", null, code),
    );
  });
  // The browser lays out only the stretches that are in view.
  const stretches = Array.from({ length: Math.ceil(rows.length / STRETCH) }, (_, at) => {
    const own = rows.slice(at * STRETCH, (at + 1) * STRETCH);
    return h(".stretch", { "--lines": own.length }, own);
  });
  const shown = () => {
    if (ofEarlierText && !wanted)
      fill(panel, notice("That line has changed since", "Click another to read why.")).classList.add("open");
    else if (wanted && !rows[wanted - 1])
      fill(panel, notice(`There is no line ${wanted}`, `This file has ${count(rows.length, "line")}.`)).classList.add(
        "open",
      );
    if (!rows[wanted - 1]) return;
    rows[wanted - 1].scrollIntoView();
    rows[wanted - 1].focus({ preventScroll: true });
    choose(Number(wanted));
  };
  const asItIsNow = now
    ? h("a.now", { href: route("file", { id: now }) }, now === id ? "As it is now" : `As it is now, in ${now}`)
    : "It is not in the work tree";
  const summary = facts(
    commit && [h("span", null, "As it was at ", hash(commit)), asItIsNow],
    `${writers.filter((writer) => writer >= 0).length.toLocaleString()} of ${count(lines.filter((line) => line.trim()).length, "line")} from ${count(titles.length, "session")}`,
    h("a", { href: route("search", { file: id }) }, "Sessions that changed it"),
    h("span.hint", null, "Click a line to read why."),
  );
  return {
    title: id,
    content: [h("div", null, h("h1.path", null, id), summary, h(".card.source", null, stretches)), panel],
    shown,
  };
}
