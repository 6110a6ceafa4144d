// One page for some commits, a time, a file or a topic.
import { ask, count, facts, fill, h, hash, notice, remember, route, shortId, snippet, standing } from "./dom.js";

const FIELDS = [
  ["target", "Commit or range, such as main..HEAD"],
  ["about", "Topic"],
  ["file", "File"],
  ["since", "Since, such as 1w"],
  ["until", "Until"],
];

/** Whoever says most is not named: a model among notes, and otherwise the agent. */
function speaker({ source, reworded, sources }, amongNotes) {
  if (source === "note") return reworded && "reworded note: ";
  const role = sources[0]?.role;
  return role && (amongNotes || role === "human") && `${role}: `;
}

// `link` makes what leads to a statement's source.
export function statements(all, link) {
  const isNote = ({ source }) => source === "note";
  const amongNotes = all.some(isNote);
  const sections = [...Map.groupBy(all, (statement) => statement.heading)].map(([heading, below]) => [
    h("h4", null, heading),
    below.map((statement) => {
      const { text, answering, sources, commit } = statement;
      return h(
        "p",
        null,
        sources.length === 0 && [hash(commit), " "],
        sources.slice(0, isNote(statement) ? 2 : 4).map((source) => [link(source), " "]),
        standing(statement),
        speaker(statement, amongNotes),
        snippet(text),
        answering && [" (answering: ", snippet(answering), ")"],
      );
    }),
  ]);
  if (!amongNotes) return sections;
  const which = all.every(isNote) ? "these notes from the conversations" : "the lines that name no speaker or commit";
  return [facts(`A model wrote ${which}.`), ...sections];
}

/** The pieces of work that have no statement. */
function otherWork({ pieces, statements: told }) {
  const others = pieces.filter(
    ({ heading, commits }) => !told.some((said) => said.heading === heading || commits.includes(said.commit)),
  );
  return (
    others.length > 0 && [
      h("h4", null, "Other work"),
      others.map((piece) => h("p", null, hash(piece.commits.at(-1)), " ", standing(piece), piece.heading)),
    ]
  );
}

export const toTurn = ({ session_id: id, turn }) =>
  h("a.stop", { href: route("session", { id, turn }) }, `${shortId(id)} ${turn}`);

function page(answer, state) {
  if (answer.statements.length + answer.pieces.length === 0) return notice("Nothing to tell", answer.notes.join(" "));
  const markdown = h("div");
  async function showMarkdown() {
    const shared = await ask("digest", { ...state, markdown: "yes" }).catch((failure) => ({
      notes: [failure.message],
    }));
    const box =
      shared.text && h("textarea", { readOnly: true, rows: 12, value: shared.text, "aria-label": "Markdown" });
    fill(markdown, facts(shared.notes), box);
    box?.select?.();
  }
  return [
    facts(count(answer.sessions, "session"), answer.notes),
    h("article.card.digest", null, h("div", null, statements(answer.statements, toTurn), otherWork(answer))),
    h("button.more", { onclick: showMarkdown }, "As Markdown"),
    markdown,
  ];
}

export async function digest(given) {
  const list = h(".results", { "aria-live": "polite" });
  let state = Object.keys(given).length > 0 ? given : { since: "1w" };

  async function update() {
    const asked = state;
    list.ariaBusy = "true";
    const content = await ask("digest", asked).then(
      (answer) => page(answer, asked),
      (failure) => notice("The digest failed", failure.message),
    );
    if (asked !== state) return;
    fill(list, content);
    list.ariaBusy = "false";
  }

  function submit(event) {
    event.preventDefault();
    state = Object.fromEntries([...new FormData(event.currentTarget)].filter(([, value]) => value.trim()));
    remember("digest", state);
    return update();
  }

  const form = h(
    "form.filters",
    { onsubmit: submit },
    FIELDS.map(([name, placeholder]) =>
      h("input", { name, value: state[name] ?? "", placeholder, "aria-label": placeholder, spellcheck: false }),
    ),
    h(
      "label",
      null,
      h("input", { type: "checkbox", name: "corrections", checked: !!state.corrections }),
      " Corrections",
    ),
    h("button", null, "Show"),
  );
  await update();
  return { title: "Digest", content: [form, list] };
}
