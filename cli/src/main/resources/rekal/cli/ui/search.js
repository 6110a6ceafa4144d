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
  labelled,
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

function hit({ session, notes, passages }, highlights, noteHighlights, made, rank) {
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
    notes.length > 0 && noted(notes[0], noteHighlights),
    passages
      // As in the terminal, the first results get the most quotes: a reason seldom repeats the question's words.
      .slice(0, QUOTES[rank] ?? 1)
      .map((passage, at) => quote(passage, passage.snippet, highlights[at])),
  );
}

function commitHit(found, author) {
  return h(
    "article.card",
    null,
    h("h3", null, h("a", { href: route("commit", { id: found.commit }) }, found.subject)),
    facts(day(found.ts), author, hash(found.commit)),
    found.snippet !== found.subject && message(found, found.snippet),
  );
}

function results(answer, state, more) {
  const { found, highlights, note_highlights: noteHighlights, made, leading, trailing, advice } = answer;
  const withHash = (sha) => found.commits.find(({ commit }) => commit === sha);
  const commits = (listed) => listed.map(({ sha, author }) => commitHit(withHash(sha), author));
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
    found.results.map((result, at) => hit(result, highlights[at], noteHighlights[at], made[at], at)),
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
      spellcheck: false,
      oninput: (event) => change(name, event.target.value),
    });
  const choice = (name, label, choices) =>
    labelled(
      label,
      select(label, state[name], [["", "any"], ...choices], (event) => change(name, event.target.value)),
    );
  const typed = (name, label) => labelled(label, field("input", name, "any"));
  const input = field("input.query", "q", "Ask why the code is as it is");
  input.ariaLabel = "Search";
  input.refresh = update;
  const time = (name, label, placeholder) => {
    const box = field("input", name, placeholder);
    box.title = "A day such as 2026-03-01, a month, or an age such as 3d";
    box.setAttribute("list", "times");
    return labelled(label, box);
  };
  const filters = h(
    ".filters.fields",
    null,
    time("since", "Since", "ever"),
    time("until", "Until", "now"),
    h(
      "datalist",
      { id: "times" },
      TIMES.map((value) => h("option", { value })),
    ),
    choice("role", "Role", [["human"], ["assistant"], ["plan"], ["summary"]]),
    choice(
      "source",
      "Agent",
      (await about).agents.map((agent) => [agent]),
    ),
    choice("state", "Outcome", [["alive"], ["in-progress"], ["reverted"], ["replaced"], ["abandoned"]]),
    typed("file", "File"),
    typed("author", "Author"),
    typed("branch", "Branch"),
  );
  await update();
  return { title: "Search", content: [input, filters, list], shown: () => input.focus({ preventScroll: true }) };
}
