// Markdown and code as elements. marked and highlight.js only parse: their HTML never reaches the page.
import { fill, h } from "./dom.js";
import { marked } from "./marked.js";

// Beyond this, parsing could hold the page up.
const LONGEST = 60_000;
const LONGEST_CODE = 400_000;
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** The nodes of each line of some code, coloured if its language is known. */
export function coloured(code, language) {
  if (!globalThis.hljs?.getLanguage(language) || code.length > LONGEST_CODE) return code.split("\n");
  const lines = [[]];
  const open = [];
  for (const [part, kind] of hljs
    .highlight(code, { language, ignoreIllegals: true })
    .value.matchAll(/<span class="([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    if (kind) open.push(kind);
    else if (part === "</span>") open.pop();
    else if (part === "\n") lines.push([]);
    else {
      const text = part.replace(/&[^;]+;/g, (entity) => ENTITIES[entity]);
      lines.at(-1).push(open.length ? h("span", { className: open.at(-1) }, text) : text);
    }
  }
  return lines;
}

const nearing = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    nearing.unobserve(target);
    // Colours would wipe out the mark of a quote.
    if (target.querySelector("mark")) continue;
    fill(
      target,
      coloured(target.textContent, target.dataset.language).map((line, at) => [at > 0 && "\n", line]),
    );
  }
});

function codeBlock({ text, lang }) {
  const block = h("pre", { "data-language": lang?.split(/\s/)[0] ?? "" }, text);
  if (lang) nearing.observe(block);
  return block;
}

function link(token, label) {
  return /^https?:\/\//i.test(token.href)
    ? h("a", { href: token.href, target: "_blank", rel: "noopener noreferrer" }, label)
    : token.raw;
}

function table({ header, rows, raw }) {
  // Markdown drops the cells that a row has beyond its header's.
  if (
    raw.split("\n").some(
      (line) =>
        line
          .trim()
          .replace(/^\||\|$|\\\|/g, "")
          .split("|").length > header.length,
    )
  )
    return h("pre", null, raw);
  const row = (cells, tag) =>
    h(
      "tr",
      null,
      cells.map((cell) => h(tag, null, nodes(cell.tokens))),
    );
  return h(
    ".scrolls",
    null,
    h(
      "table",
      null,
      row(header, "th"),
      rows.map((cells) => row(cells, "td")),
    ),
  );
}

function list({ ordered, items }) {
  // Markdown counts on from the first number, but an answer may mean the points 3 and 7 of an earlier list.
  const numbers = items.map((item) => parseInt(item.raw, 10));
  const entries = items.map((item, at) => h("li", ordered ? { value: numbers[at] } : null, nodes(item.tokens)));
  return ordered ? h("ol", { "--digits": `${Math.max(...numbers)}`.length }, entries) : h("ul", null, entries);
}

const TAGS = { paragraph: "p", blockquote: "blockquote", strong: "strong", em: "em", del: "del", br: "br", hr: "hr" };
const KINDS = {
  space: () => null,
  text: (token) => (token.tokens ? nodes(token.tokens) : token.text),
  escape: (token) => token.raw,
  heading: (token) => h(token.depth < 3 ? "h4" : "h5", null, nodes(token.tokens)),
  code: codeBlock,
  codespan: (token) => h("code", null, token.text),
  checkbox: (token) => (token.checked ? "☑ " : "☐ "),
  list,
  link: (token) => link(token, nodes(token.tokens)),
  table,
};

/** Whether Markdown's marks are meant as such, and are not part of a name, a glob, a sum or a home folder. */
function isEmphasis({ raw, text }, before = "", after = "") {
  return (
    /^(\*|~~)/.test(raw) &&
    !/[\p{L}\p{N}/.]$/u.test(before) &&
    !/^([\p{L}\p{N}/]|\.\w)/u.test(after) &&
    !/^[./]|\/$/.test(text)
  );
}

// HTML, images and whatever else is left are shown as they were typed.
function nodes(tokens = []) {
  return tokens.map((token, at) => {
    if (["strong", "em", "del"].includes(token.type) && !isEmphasis(token, tokens[at - 1]?.raw, tokens[at + 1]?.raw)) {
      const marks = token.raw.slice(0, (token.raw.length - token.text.length) / 2);
      return [marks, nodes(token.tokens), marks];
    }
    if (TAGS[token.type]) return h(TAGS[token.type], null, nodes(token.tokens));
    return KINDS[token.type] ? KINDS[token.type](token) : h(token.block ? "p.raw" : "span.raw", null, token.raw);
  });
}

/** People paste paths, logs and patterns, which Markdown would change. Only their fenced code is set apart. */
export function typed(text) {
  const parts = text.split(/^```(\S*)\n(.*?)\n```$/ms);
  return h(
    ".prose",
    null,
    parts.map((part, at) =>
      at % 3 === 2
        ? codeBlock({ text: part, lang: parts[at - 1] })
        : at % 3 === 0 && part.trim() && h("p.raw", null, part.replace(/^\n+|\n+$/g, "")),
    ),
  );
}

export function markdown(text) {
  try {
    if (text.length <= LONGEST) return h(".prose", null, nodes(marked.lexer(text, { gfm: true, breaks: true })));
  } catch {
    // Nested too deeply to parse.
  }
  return h(".prose.raw", null, text);
}
