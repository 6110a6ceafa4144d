// Keeps the reader's place with each entry of the history: what is unfolded, what is in view, and what has the keyboard.
import { unfold } from "./dom.js";

const main = document.querySelector("main");
const all = (selector) => [...main.querySelectorAll(selector)];
const LANDMARKS = ".stop, .card, .line";
const FOCUSABLE = "a, input, select, button, summary, .stop";

/** Heights are only guessed for what is out of view, so the place is an element and not a number of pixels. */
function keepPlace() {
  if (main.ariaBusy === "true") return;
  const landmarks = all(LANDMARKS);
  const seen = [0.3, 0.4, 0.5, 0.6]
    .map((share) => document.elementFromPoint(innerWidth * 0.4, innerHeight * share)?.closest(LANDMARKS))
    .find(Boolean);
  const place = {
    unfolded: all("details").map((details) => details.open),
    scroll: scrollY,
    landmark: scrollY > 0 ? landmarks.indexOf(seen) : -1,
    top: seen?.getBoundingClientRect().top,
    focus: all(FOCUSABLE).indexOf(document.activeElement),
  };
  history.replaceState({ place }, "");
}

export function returnTo(place) {
  for (const [at, details] of all("details").entries()) unfold(details, place.unfolded[at] ?? details.open);
  all(FOCUSABLE)[place.focus]?.focus({ preventScroll: true });
  const landmark = all(LANDMARKS)[place.landmark];
  if (!landmark) return scrollTo(0, place.scroll);
  const align = () => scrollBy(0, landmark.getBoundingClientRect().top - place.top);
  align();
  // What came into view has its real height by then.
  requestAnimationFrame(() => requestAnimationFrame(align));
}

let pending;
function keepSoon() {
  clearTimeout(pending);
  pending = setTimeout(keepPlace, 100);
}

addEventListener("click", keepPlace, true);
addEventListener("beforeunload", keepPlace);
for (const event of ["scroll", "focusin", "toggle"]) addEventListener(event, keepSoon, true);
history.scrollRestoration = "manual";
