// What every view needs. Text only ever becomes text nodes, so nothing that is stored can become markup.

/** An element. `name` may carry classes, as in "a.hit", and children may be nested lists or absent. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (key.includes("-")) element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

/** Details whose content is made when they are first unfolded. */
export function folded(name, summary, content) {
  const details = h(name, null, h("summary", null, summary));
  details.fillIn = () => details.children.length === 1 && details.append(h("div", null, content()));
  details.addEventListener("toggle", details.fillIn);
  return details;
}

export function unfold(details, open = true) {
  if (open) details.fillIn?.();
  details.open = open;
}

function query(parameters) {
  return new URLSearchParams(Object.entries(parameters).filter(([, value]) => value || value === 0)).toString();
}

export function route(view, parameters = {}) {
  return `#/${view}?${query(parameters)}`.replace(/\?$/, "");
}

/** Changes the address without leaving the view. */
export function remember(view, parameters) {
  history.replaceState(history.state, "", route(view, parameters));
}

export async function ask(question, parameters = {}) {
  const response = await fetch(new URL(`api/${question}?${query(parameters)}`, import.meta.url)).catch(() => null);
  if (!response || response.status === 403) {
    throw new Error("rekal has stopped. Run 'rekal ui' again, and open the address that it prints.");
  }
  const { answer, error, notes } = await response.json();
  // "about" reads no conversation, and may be answered after the first view.
  if (question !== "about") showNotes(notes);
  if (!response.ok) throw new Error(error);
  return answer;
}

/** Says above the view what the last answer had to do without, such as commits that are not captured yet. */
function showNotes(notes) {
  fill(
    document.getElementById("notes"),
    notes.map((note) => h("p", null, note)),
  );
}

export const about = ask("about");

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const day = (time) => (time ? DAY.format(new Date(time)) : "");
export const clock = (time) => (time ? CLOCK.format(new Date(time)) : "");
export const moment = (time) => (time ? `${day(time)}, ${clock(time)}` : "");
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const shortId = (id) => id.slice(0, 12);

export const facts = (...items) =>
  h(
    ".facts",
    null,
    items
      .flat()
      .filter(Boolean)
      .map((item) => h("span", null, item)),
  );
export const notice = (title, ...advice) =>
  h(".notice", { role: "status" }, h("strong", null, title), h("p", null, advice));
/** A message of the command line, which starts in lower case. */
export const sentence = (text) => text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
export const notKnownYet = (what) =>
  notice(`It is not known yet whether a session made this ${what}`, "'rekal checkpoint' waits for the capture.");
export const loading = (what) => h(".notice.loading", { role: "status" }, what);
export const hash = (sha) => h("a.hash", { href: route("commit", { id: sha }) }, sha.slice(0, 7));

export function select(label, value, choices, onchange) {
  // The address may name what is not on offer, and the answer then says what is wrong with it.
  const all = !value || choices.some(([choice]) => choice === value) ? choices : [...choices, [value]];
  const options = all.map(([choice, text]) =>
    h("option", { value: choice, selected: choice === (value ?? "") }, text ?? choice),
  );
  return h("select", { "aria-label": label, onchange }, options);
}

/** A snippet may start or end inside Markdown, so it is not parsed: code is set as code, and the marks of fences, headings and bold words go. */
export function snippet(text, highlights = []) {
  const rangesOf = (pattern) => [...text.matchAll(pattern)].map(({ index, 0: match }) => [index, index + match.length]);
  const spans = rangesOf(/(?<![`\w])`[^`\s][^`]{0,80}`(?![`\w])/g);
  const marks = rangesOf(/`{3,}\w*|(?<!\S)#{2,6} |(?<![\w*/])\*\*(?=[\w`])|(?<=[\w`:.)?])\*\*(?![\w*/])/g).filter(
    ([start]) => !spans.some(([from, to]) => from <= start && start < to),
  );
  const cuts = [...new Set([0, text.length, ...highlights.flat(), ...marks.flat(), ...spans.flat()])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, at) => {
    const within = ([from, to]) => from <= cuts[at] && end <= to;
    const part = text.slice(cuts[at], end);
    const node = spans.some(within) ? h("span.mono", null, part.replaceAll("`", "")) : !marks.some(within) && part;
    return highlights.some(within) ? h("mark", null, node) : node;
  });
}

export const titleOf = (session) => snippet(session.title || "Untitled session");

/** What became of the code that a quote is about, if a reader must be told. */
export function standing({ standing: state, standing_note: note }) {
  return note && h(`span.badge.standing.${state === "in-progress" ? state : "dead"}`, null, note);
}

/** The address of a turn, with some words to mark in it. */
export const toQuote = ({ session_id: id, turn, role }, text) =>
  route("session", { id, turn, quote: text.slice(0, 320), call: role === "tool" && "1" });

/** A link to a file of the work tree, if that has it. */
export const fileLink = (path, label, present) =>
  present.includes(path)
    ? h("a.file-link.stop", { href: route("file", { id: path }), title: path }, label)
    : h("span.file-link.absent", { title: `${path} is not in the work tree` }, label);

/** For each of some paths, as few of its last parts as tell it from the others. */
export function shortNames(paths) {
  const ending = (path, parts) => path.split("/").slice(-parts).join("/");
  const shortName = (path) => {
    const namesakes = paths.filter((other) => other !== path && other.endsWith(ending(path, 1)));
    let parts = 1;
    while (namesakes.some((other) => ending(other, parts) === ending(path, parts))) parts++;
    return ending(path, parts);
  };
  return new Map(paths.map((path) => [path, shortName(path)]));
}

/** The first of some items, and how many others there are. */
export const atMost = (most, items) => [
  ...items.slice(0, most),
  items.length > most && h("span.dim.others", null, `and ${items.length - most} more`),
];

export const labelled = (label, control) => h("label.field", null, h("span", null, label), control);

/** `said` is a passage or a reason, as JSON has it. */
export function quote(said, text, highlights) {
  const { role } = said;
  const link = { href: toQuote(said, text) };
  return h(
    "a.quote.stop",
    link,
    h(`span.role.${role}`, null, role),
    h("span", null, standing(said), snippet(text, highlights)),
  );
}

/** Some words of a commit's message. */
export function message(said, text) {
  return h(
    "a.quote.stop",
    { href: route("commit", { id: said.commit }) },
    h("span.role", null, "commit"),
    h("span", null, standing(said), snippet(text)),
  );
}

const SOURCES = { discussed: "related: names this code, but did not write it", later: "said later" };

/** A note, which leads to the first statement that it cites. All of them unfold below it. */
export function noted(stated, highlights) {
  const [first] = stated.cites;
  return [
    h(
      "a.quote.stop",
      { href: toQuote(first, first.text) },
      h("span.role.noted", null, stated.reworded ? "reworded note" : "model's note"),
      h("span", null, standing(stated), snippet(stated.text, highlights)),
    ),
    folded("details.cites", "What the note cites", () => stated.cites.map((cited) => quote(cited, cited.text))),
  ];
}

function words(stated) {
  if (stated.source === "note") return noted(stated);
  return stated.session_id ? quote(stated, stated.text) : message(stated, stated.text);
}

/** The reasons that `why` gives, best first. */
export function reasons(why) {
  return why.reasons.map((stated) =>
    h(
      "article.card.reason",
      null,
      words(stated),
      facts(day(stated.ts), stated.author, SOURCES[stated.source], stated.earlier && "of an earlier form"),
    ),
  );
}

/** The sessions that `why` gives, under a heading. */
export function makers(why, what, detours = {}) {
  const explained = why.reasons.some(({ source }) => source === "note" || source === "written");
  return [
    h("h4.makers", null, `${why.total === 1 ? "The session" : "The sessions"} that ${what}`),
    !explained && facts(`No reason was found in ${why.total === 1 ? "it" : "them"}.`),
    why.sessions.map((source) => maker(source, detours[source.session_id])),
    why.total > why.sessions.length && facts(`and ${why.total - why.sessions.length} more`),
  ];
}

/** A session behind some code, as `why` gives it. `detour` tells how its line became this one. */
export function maker(source, detour) {
  const { session, edit } = source;
  return h(
    "article.card",
    null,
    h("h3", null, h("a", { href: route("session", { id: edit.session_id, turn: edit.turn }) }, titleOf(session))),
    facts(day(edit.ts), session.author, detour, source.evidence.length && `evidence: ${source.evidence.join(", ")}`),
  );
}
