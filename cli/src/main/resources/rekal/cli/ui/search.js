// Search as you type.
import {
  about,
  ask,
  count,
  day,
  facts,
  fill,
  h,
  hash,
  message,
  noted,
  notice,
  quote,
  remember,
  route,
  select,
  sentence,
  titleOf,
} from "./dom.js";

const PAGE = 20;
const QUOTES = [4, 3, 2];

function hit({ session, notes, passages }, highlights, made, rank) {
  const [best] = passages;
  return h(
    "article.card.result",
    null,
    h("h3", null, h("a", { href: route("session", { id: best.session_id, turn: best.turn }) }, titleOf(session))),
    facts(
      day(best.ts ?? session.started_at),
      session.author,
      session.source,
      count(session.turn_count, "turn"),
      made.map(hash),
    ),
    notes.slice(0, 1).map(noted),
    passages
      // As in the terminal, the first results get the most quotes: a reason seldom repeats the question's words.
      .slice(0, QUOTES[rank] ?? 1)
      .map((passage, at) => quote(passage, passage.snippet, highlights[at])),
  );
}

function commitHit(found) {
  return h(
    "article.card",
    null,
    h("h3", null, h("a", { href: route("commit", { id: found.commit }) }, found.subject)),
    facts(day(found.ts), hash(found.commit)),
    found.snippet !== found.subject && message(found, found.snippet),
  );
}

function results({ found, highlights, made, leading, trailing, advice }, state, more) {
  const commits = (hashes) => hashes.map((sha) => commitHit(found.commits.find(({ commit }) => commit === sha)));
  const remarks = [
    ...found.corrections.map(({ typed, meant, applied }) =>
      applied
        ? `“${typed}” occurs nowhere; searched for “${meant}”.`
        : `“${typed}” occurs nowhere. Did you mean “${meant}”?`,
    ),
    ...found.notes.map(sentence),
  ];
  if (advice) return [facts(remarks), notice("No results", sentence(advice))];
  return [
    facts(
      state.q ? count(found.total, "session") : `The newest of ${count(found.total, "session")}`,
      found.weak && h("strong", null, "Nothing matches well; these are the nearest"),
      remarks,
    ),
    commits(leading),
    found.results.map((result, at) => hit(result, highlights[at], made[at], at)),
    commits(trailing),
    found.total > found.results.length && h("button.more", { onclick: more }, "Show more"),
  ];
}

const TIMES = ["today", "yesterday", "7d", "30d", "last month", "1y"];

export async function search(state) {
  const list = h(".results", { "aria-live": "polite" });
  let running;
  let stale = false;

  // One search at a time: keys that come meanwhile are answered together.
  function update() {
    stale = true;
    running ??= catchUp();
    return running;
  }

  async function catchUp() {
    list.ariaBusy = "true";
    while (stale) {
      stale = false;
      const answer = await ask("search", state).then(
        (found) => results(found, state, more),
        (failure) => notice("The search failed", failure.message),
      );
      fill(list, answer);
    }
    running = undefined;
    list.ariaBusy = "false";
  }

  function change(name, value) {
    delete state.limit;
    state[name] = value;
    remember("search", state);
    return update();
  }

  // The button is replaced with the list, so the keyboard goes on from the first new result.
  async function more() {
    const shown = list.querySelectorAll("article.result").length;
    await change("limit", shown + PAGE);
    list.querySelectorAll("article.result h3 a")[shown]?.focus();
  }

  const field = (kind, name, placeholder) =>
    h(kind, {
      name,
      type: "search",
      value: state[name] ?? "",
      placeholder,
      "aria-label": placeholder,
      spellcheck: false,
      oninput: (event) => change(name, event.target.value),
    });
  const choice = (name, any, choices) =>
    select(any, state[name], [["", any], ...choices], (event) => change(name, event.target.value));
  const input = field("input.query", "q", "Ask why the code is as it is");
  input.refresh = update;
  const time = (name, placeholder) => {
    const box = field("input", name, placeholder);
    box.title = "A day such as 2026-03-01, a month, or an age such as 3d";
    box.setAttribute("list", "times");
    return box;
  };
  const filters = h(
    ".filters",
    null,
    time("since", "Since"),
    time("until", "Until"),
    h(
      "datalist",
      { id: "times" },
      TIMES.map((value) => h("option", { value })),
    ),
    choice("role", "Any role", [["human"], ["assistant"], ["plan"], ["summary"]]),
    choice(
      "source",
      "Any agent",
      (await about).agents.map((agent) => [agent]),
    ),
    choice("state", "Any outcome", [["alive"], ["in-progress"], ["reverted"], ["replaced"], ["abandoned"]]),
    field("input", "file", "File"),
    field("input", "author", "Author"),
    field("input", "branch", "Branch"),
  );
  await update();
  return { title: "Search", content: [input, filters, list], shown: () => input.focus({ preventScroll: true }) };
}
