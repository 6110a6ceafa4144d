// The list of files, and a file with each line's session in the gutter.
import { ask, count, facts, fill, h, hash, loading, maker, notice, reasons, remember, route } from "./dom.js";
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

function explanation(why, line) {
  return [
    h("h2", null, `${why.path.split("/").at(-1)}, line ${line}`),
    why.commit ? facts(hash(why.commit), why.subject) : why.asked > 0 && facts("Not committed yet"),
    reasons(why),
    why.sessions.length > 0
      ? why.sessions.map(maker)
      : [
          notice(
            why.asked > 0 ? "No recorded session wrote this line" : "This line is blank",
            why.asked > 0 && "It was typed by hand, or its conversation was not captured or shared.",
          ),
          why.nearby.length > 0 && [h("h4", null, "A session that came close"), maker(why.nearby[0])],
        ],
  ];
}

/** The line with some text that is nearest to where it once stood; undefined if the file has none. */
function nearest(text, line, wanted) {
  const numbers = text.split("\n").flatMap((each, at) => (each.slice(0, 199).trim() === wanted.trim() ? [at + 1] : []));
  return numbers.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0];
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

export async function file({ id, at: commit, line: given, text: sought }) {
  const { text, version, writers, titles } = await ask("file", { id, at: commit });
  const wanted = sought ? nearest(text, given, sought) : given;
  const lines = text.split("\n");
  const owners = bridged(writers, lines);
  const panel = h(
    "aside.why",
    { "aria-live": "polite" },
    notice(
      "Click a line to read why",
      titles.length > 0
        ? "A colour in the gutter is the session that wrote it."
        : "No recorded session wrote any line of this file.",
    ),
  );
  let chosen;

  function changed(line) {
    const again = route("file", { id, line, text: lines[line - 1].slice(0, 199) });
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
    if (sought && !wanted)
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
  const summary = facts(
    commit && [h("span", null, "As it was at ", hash(commit)), h("a", { href: route("file", { id }) }, "As it is now")],
    `${writers.filter((writer) => writer >= 0).length.toLocaleString()} of ${count(lines.filter((line) => line.trim()).length, "line")} from ${count(titles.length, "session")}`,
    h("a", { href: route("search", { file: id }) }, "Sessions that changed it"),
  );
  return {
    title: id,
    content: [h("div", null, h("h1.path", null, id), summary, h(".card.source", null, stretches)), panel],
    shown,
  };
}
