// Chooses the view for the address, and handles the keys.
import { commit, snapshot, timeline } from "./changes.js";
import { digest } from "./digest.js";
import { about, fill, loading, notice } from "./dom.js";
import { file, files } from "./files.js";
import { returnTo } from "./place.js";
import { report } from "./report.js";
import { search } from "./search.js";
import { session } from "./session.js";

const VIEWS = { search, session, files, file, timeline, commit, snapshot, report, digest };
const TABS = { session: "search", file: "files", commit: "timeline", snapshot: "timeline" };
const main = document.querySelector("main");
const tabs = [...document.querySelectorAll("nav a")];
let visit = 0;

// A view gives its title, its content, and what to do once that is on the page.
async function show() {
  const [path, query] = location.hash.slice(2).split(/\?(.*)/s);
  const name = Object.hasOwn(VIEWS, path) ? path : "search";
  const own = ++visit;
  const place = history.state?.place;
  main.ariaBusy = "true";
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#/${TABS[name] ?? name}` ? "page" : null;
  fill(main, loading(name === "report" ? "Adding up. The first report reads every commit once." : "Loading…"));
  const view = await VIEWS[name](Object.fromEntries(new URLSearchParams(query))).catch((failure) => ({
    title: "Not shown",
    content: notice("This cannot be shown", failure.message),
  }));
  if (own !== visit) return;
  document.title = `${view.title} · rekal`;
  main.className = name;
  fill(main, view.content);
  scrollTo(0, 0);
  view.shown?.();
  if (place) returnTo(place);
  main.ariaBusy = "false";
}

function step(direction) {
  const stops = [...main.querySelectorAll(".stop")].filter(
    (stop) => stop.checkVisibility() && !stop.closest(".session aside"),
  );
  const top = document.getElementById("bar").offsetHeight;
  const place = document.activeElement.getBoundingClientRect();
  const at =
    place.bottom > top && place.top < innerHeight ? stops.indexOf(document.activeElement.closest(".stop")) : -1;
  const next = at < 0 ? stops.find((stop) => stop.getBoundingClientRect().top >= top) : stops[at + direction];
  (next ?? (direction < 0 && at === 0 ? main.querySelector("input") : null))?.focus();
}

function toggleTheme() {
  const now = localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  document.documentElement.style.colorScheme = localStorage.theme = now === "dark" ? "light" : "dark";
}

/** The results of the whole text, however fast it was typed. */
async function enter(input) {
  await input.refresh?.();
  if (document.activeElement === input) step(1);
}

function find() {
  const input = main.querySelector("input.query");
  if (input) input.focus();
  else location.hash = "#/search";
}

function actionFor({ key, target }) {
  if (target.matches("select")) return null;
  if (target.matches("input")) {
    return {
      Escape: () => target.blur(),
      ArrowDown: () => step(1),
      Enter: target.matches(".query") && (() => enter(target)),
    }[key];
  }
  const arrows = target.matches("a.stop") ? { ArrowDown: () => step(1), ArrowUp: () => step(-1) } : {};
  return {
    ...arrows,
    ...Object.fromEntries(tabs.map((tab, at) => [at + 1, () => tab.click()])),
    j: () => step(1),
    k: () => step(-1),
    t: toggleTheme,
    Escape: main.querySelector(".why.open .close") && (() => main.querySelector(".close").click()),
    "/": find,
    "?": () => document.getElementById("keys").togglePopover(),
  }[key];
}

addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionFor(event);
  if (action) {
    event.preventDefault();
    action();
  }
});
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    if (tab.hash !== location.hash) return;
    history.replaceState(null, "");
    show();
  });
}
addEventListener("hashchange", show);

document.getElementById("theme").onclick = toggleTheme;
document.documentElement.style.colorScheme = localStorage.theme ?? "";
about.then(({ name }) => (document.getElementById("repository").textContent = name));
show();
