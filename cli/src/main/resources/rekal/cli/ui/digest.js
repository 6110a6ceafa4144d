// One page for some commits, a time, a file or a topic.
import {
  ask,
  atMost,
  count,
  facts,
  fill,
  h,
  hash,
  labelled,
  notice,
  remember,
  route,
  select,
  sentence,
  shortId,
  snippet,
  standing,
  toQuote,
} from "./dom.js";

const FIELDS = [
  ["target", "Commit, range or session", "main..HEAD"],
  ["about", "Topic", "webhook retries"],
  ["file", "File or folder", "src/Retry.java"],
  ["author", "Author", "name or address"],
  ["branch", "Branch", "any"],
  ["since", "Since", "3d, 2026-03-01"],
  ["until", "Until", "now"],
  ["budget", "Budget in tokens", "as needed"],
];
const LISTS = [
  ["", "What was settled"],
  ["corrections", "Corrections"],
  ["open", "Open ends"],
];

// `link` makes what leads to a statement's source, given that, the words said there, and the source before it.
export function statements(lines, link) {
  const isNote = ({ statement }) => statement.source === "note";
  const sections = [...Map.groupBy(lines, (line) => line.statement.heading)].map(([heading, below]) => [
    h("h4", null, heading),
    below.map((line) => {
      const { statement, label, speaker, said } = line;
      const { text, answering, sources, commit } = statement;
      const cited = isNote(line) ? sources.slice(0, 2) : sources;
      return h(
        "p",
        null,
        sources.length === 0 && [hash(commit), " "],
        label && [h("span.role.kind", null, label), " "],
        standing(statement),
        speaker,
        snippet(text),
        answering && [" (answering: ", snippet(answering), ")"],
        " ",
        atMost(
          4,
          cited.map((source, at) => [link(source, said[at], cited[at - 1]), " "]),
        ),
      );
    }),
  ]);
  if (!lines.some(isNote)) return sections;
  const which = lines.every(isNote) ? "these notes from the conversations" : "the lines that name no speaker or commit";
  return [facts(`A model wrote ${which}.`), ...sections];
}

/** The pieces of work that have no statement. */
function otherWork({ pieces, lines }) {
  const told = lines.map((line) => line.statement);
  const others = pieces.filter(
    ({ heading, commits }) => !told.some((said) => said.heading === heading || commits.includes(said.commit)),
  );
  return (
    others.length > 0 && [
      h("h4", null, "Other work"),
      others.map((piece) =>
        h("p", null, standing(piece), h("a", { href: route("commit", { id: piece.commits.at(-1) }) }, piece.heading)),
      ),
    ]
  );
}

export function toTurn(source, said, before) {
  const session = shortId(source.session_id);
  return h(
    "a.anchor.stop",
    { href: toQuote(source, said), title: `Turn ${source.turn} of session ${session}` },
    before?.session_id !== source.session_id && `${session} `,
    `#${source.turn}`,
  );
}

function page(answer, state) {
  if (answer.lines.length + answer.pieces.length === 0)
    return notice("Nothing to tell", answer.notes.map(sentence).join(" "));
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
    facts(count(answer.sessions, "session"), answer.notes.map(sentence)),
    h("article.card.digest", null, h("div", null, statements(answer.lines, toTurn), otherWork(answer))),
    h("button.more", { onclick: showMarkdown }, "As Markdown"),
    markdown,
  ];
}

export async function digest(given) {
  const list = h(".results", { "aria-live": "polite" });
  let state = given;

  async function update() {
    const asked = state;
    list.ariaBusy = "true";
    // The last week is not typed into its field, where it would narrow whatever is asked next.
    const unasked = Object.entries(asked).every(([name, value]) => name === "budget" || !value.trim());
    const request = unasked ? { ...asked, since: "1w" } : asked;
    const content = await ask("digest", request).then(
      (answer) => [unasked && h("h2", null, "The last week"), page(answer, request)],
      (failure) => notice("The digest failed", failure.message),
    );
    if (asked !== state) return;
    fill(list, content);
    list.ariaBusy = "false";
  }

  function submit(event) {
    event.preventDefault();
    const typed = [...new FormData(event.currentTarget)].map(([name, value]) => [name, value.trim()]);
    state = Object.fromEntries(typed.filter(([, value]) => value));
    remember("digest", state);
    return update();
  }

  const kind = select("List", state.list, LISTS, () => form.requestSubmit());
  kind.name = "list";
  const form = h(
    "form.filters.fields",
    { onsubmit: submit },
    FIELDS.map(([name, label, placeholder]) =>
      labelled(label, h("input", { name, value: state[name] ?? "", placeholder, spellcheck: false })),
    ),
    labelled("List", kind),
    h("button", null, "Show"),
  );
  await update();
  return { title: "Digest", content: [form, list] };
}
