// The list of files, and a file with each line's session in the gutter.
import { ask, count, facts, fill, h, hash, loading, maker, notice, reasons, remember, route } from "./dom.js";
import { coloured } from "./markdown.js";

const LISTED = 300;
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

export async function file({ id, line: given, text: sought }) {
  const { text, why } = await ask("file", { id });
  const wanted = sought ? nearest(text, given, sought) : given;
  const owners = new Map();
  for (const [number, source] of why.sessions.entries()) {
    for (const [first, last] of source.lines) {
      for (let line = first; line <= last; line++) owners.set(line, { source, hue: 170 + number * GOLDEN_ANGLE });
    }
  }
  const panel = h(
    "aside.why",
    { "aria-live": "polite" },
    notice(
      "Click a line to read why",
      why.total > 0
        ? "A colour in the gutter is the session that wrote it."
        : "No recorded session wrote any line of this file.",
    ),
  );
  let chosen;

  async function choose(line) {
    rows[chosen - 1]?.classList.remove("linked");
    chosen = line;
    rows[line - 1].classList.add("linked");
    remember("file", { id, line });
    panel.classList.add("open");
    fill(panel, loading("Asking git and the ledger…"));
    const content = await ask("why", { id, line }).then(
      (answer) => explanation(answer, line),
      (failure) => notice("No answer", failure.message),
    );
    if (chosen === line)
      fill(
        panel,
        h("button.close", { "aria-label": "Close", onclick: () => panel.classList.remove("open") }, "×"),
        content,
      );
  }

  const rows = coloured(text.replace(/\r?\n$/, "").replaceAll("\r", ""), id.split(/[./]/).at(-1)).map((code, at) => {
    const owner = owners.get(at + 1);
    const title = owner?.source.session.title ?? "";
    return h(
      `.line.stop${owner ? ".owned" : ""}`,
      {
        id: `line-${at + 1}`,
        tabIndex: -1,
        "--hue": owner?.hue ?? 0,
        onclick: () => choose(at + 1),
        onkeydown: ({ key }) => key === "Enter" && choose(at + 1),
      },
      h("span.gutter", { title }, owners.get(at)?.source !== owner?.source && title),
      h("span.number", null, at + 1),
      h("span.code", null, code),
    );
  });
  const shown = () => {
    if (sought && !wanted)
      fill(panel, notice("That line has changed since", "Click another to read why.")).classList.add("open");
    if (!rows[wanted - 1]) return;
    rows[wanted - 1].scrollIntoView();
    rows[wanted - 1].focus({ preventScroll: true });
    choose(Number(wanted));
  };
  const summary = facts(
    `${why.explained.toLocaleString()} of ${count(why.asked, "line")} from ${count(why.total, "session")}`,
    h("a", { href: route("search", { file: id }) }, "Sessions that changed it"),
  );
  return {
    title: id,
    content: [h("div", null, h("h1.path", null, id), summary, h(".card.source", null, rows)), panel],
    shown,
  };
}
