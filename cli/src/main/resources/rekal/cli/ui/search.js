// Search as you type.
import {
  about,
  ask,
  count,
  day,
  facts,
  fate,
  fill,
  h,
  hash,
  notice,
  quote,
  remember,
  route,
  select,
  titleOf,
} from "./dom.js";

const PAGE = 20;

function hit({ session, passages }, highlights) {
  const [best] = passages;
  return h(
    "article.card",
    null,
    h("h3", null, h("a", { href: route("session", { id: best.session_id, turn: best.turn }) }, titleOf(session))),
    facts(
      day(best.ts ?? session.started_at),
      session.author,
      session.source,
      count(session.turn_count, "turn"),
      session.commits.slice(0, 3).map(hash),
      fate(session.code),
    ),
    passages
      .slice(0, 2)
      .map(
        (passage, at) =>
          (at === 0 || highlights[at].length > 0) &&
          quote(passage.session_id, passage.turn, passage.role, passage.snippet, highlights[at]),
      ),
  );
}

function results({ found, highlights }, state, more) {
  if (found.total === 0) {
    return Object.values(state).some(Boolean)
      ? notice("Nothing found", "Try other words, or fewer filters.")
      : notice(
          "Nothing has been captured yet",
          "Work with a coding agent in this repository, then commit. ",
          h("code", null, "rekal sync"),
          " brings what teammates have shared.",
        );
  }
  return [
    facts(
      state.q ? count(found.total, "session") : `The newest of ${count(found.total, "session")}`,
      found.weak && h("strong", null, "Nothing matches well; these are the nearest"),
      found.corrections.map((word) =>
        word.applied ? `Searched for “${word.meant}”` : `Did you mean “${word.meant}”?`,
      ),
      found.notes,
    ),
    found.results.map((result, at) => hit(result, highlights[at])),
    found.total > found.results.length && h("button.more", { onclick: more }, "Show more"),
  ];
}

export async function search(state) {
  const list = h(".results", { "aria-live": "polite" });
  let running = false;
  let stale = false;

  // One search at a time: keys that come meanwhile are answered together.
  async function update() {
    stale = true;
    if (running) return;
    running = true;
    list.ariaBusy = "true";
    while (stale) {
      stale = false;

      fill(
        list,
        await ask("search", state).then(
          (answer) => results(answer, state, more),
          (failure) => notice("The search failed", failure.message),
        ),
      );
    }
    running = false;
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
    const shown = list.querySelectorAll("article").length;
    await change("limit", shown + PAGE);
    list.querySelectorAll("article h3 a")[shown]?.focus();
  }

  const field = (kind, name, placeholder) =>
    h(kind, {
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
  const filters = h(
    ".filters",
    null,
    choice("since", "Any time", [
      ["1d", "Past day"],
      ["7d", "Past week"],
      ["30d", "Past month"],
      ["365d", "Past year"],
    ]),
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
