// Finds a search's quote in a turn, and marks it.
import { h } from "./dom.js";

const WORD = /[\p{L}\p{N}]/gu;
const SHORTEST = 12;

/** The longest start of the quote, or of a later part of it, that the text has: a quote may skip, and may open with a heading. */
function longestMatch(text, quote) {
  let best = { start: 0, length: 0 };
  for (let from = 0; from + best.length < quote.length; from++) {
    for (
      let length = Math.max(best.length + 1, Math.min(SHORTEST, quote.length));
      from + length <= quote.length;
      length++
    ) {
      const start = text.indexOf(quote.slice(from, from + length));
      if (start < 0) break;
      best = { start, length };
    }
  }
  return best;
}

export function unmark(element) {
  for (const mark of element.querySelectorAll("mark")) mark.replaceWith(...mark.childNodes);
}

/** Only letters and digits are compared, since Markdown's marks are gone from the page. Returns the first mark, if any. */
export function markQuote(element, quote) {
  const letters = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { index, 0: letter } of node.data.matchAll(WORD)) {
      for (let unit = 0; unit < letter.length; unit++) letters.push({ node, at: index + unit });
    }
  }
  const text = letters.map(({ node, at }) => node.data[at]).join("");
  const { start, length } = longestMatch(text, (quote.match(WORD) ?? []).join(""));
  const marks = [...Map.groupBy(letters.slice(start, start + length), ({ node }) => node)].map(([node, own]) => {
    const range = new Range();
    range.setStart(node, own[0].at);
    range.setEnd(node, own.at(-1).at + 1);
    const mark = h("mark");
    range.surroundContents(mark);
    return mark;
  });
  return marks[0];
}
