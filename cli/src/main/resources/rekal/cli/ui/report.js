// The report as charts.
import { ask, count, facts, fileLink, h, hash, notice, route, select } from "./dom.js";

const SHOWN_PERIODS = 24;
const SHORT = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });
const compact = (number) => (number < 10_000 ? number.toLocaleString() : SHORT.format(number));
const SHORTER = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 2 });
/** Short enough to stand above a column. */
const narrow = (number) => (number < 1000 ? `${number}` : SHORTER.format(number));
// It divides first, as the command does: the other order rounds some halves the other way.
const percent = (part, whole) => (whole > 0 ? `${Math.round(100 * (part / whole))}%` : "–");

const tile = (value, label) => h(".card.tile", null, h("strong", null, value), label);

/** The next number that halves well, for the top of an axis. */
function roundedUp(number) {
  const unit = 10 ** Math.floor(Math.log10(number));
  return unit * [1, 2, 4, 6, 8, 10].find((step) => step * unit >= number);
}

/** Columns by period. Each series is a name and a function, and they are stacked from the bottom. */
function columns(title, periods, ...series) {
  const sum = (period) => series.reduce((total, [, value]) => total + value(period), 0);
  const most = roundedUp(Math.max(2, ...periods.map(sum)));
  const every = Math.ceil(periods.length / 4);
  const column = (period, at) => {
    const described = `${period.period}: ${series.map(([name, value]) => `${value(period).toLocaleString()} ${name}`).join(", ")}`;
    const parts = series.map(([, value], number) => h(`.series${number}`, { "--size": value(period) / most }));
    return h(
      ".column",
      { title: described, role: "img", "aria-label": described },
      h(".stack", null, parts, h("span", null, narrow(sum(period)))),
      h("span.label", null, at % every === 0 && period.period),
    );
  };
  const legend =
    series.length > 1 &&
    facts(series.map(([name], number) => [h(`i.series${number}`), name]).map((key) => h("span", null, key)));
  return h(
    "figure.card",
    null,
    h("h3", null, title),
    legend,
    h(
      ".plot",
      null,
      h(
        ".axis",
        null,
        [most, most / 2, 0].map((tick) => h("span", null, compact(tick))),
      ),
      h(".columns", null, periods.map(column)),
    ),
  );
}

function bars(title, rows, value, label) {
  const most = Math.max(1, ...rows.map(value));
  return (
    rows.length > 0 &&
    h(
      "figure.card",
      null,
      h("h3", null, title),
      rows
        .toSorted((a, b) => value(b) - value(a))
        .slice(0, 10)
        .map((row) => h(".bar", { "--size": value(row) / most }, label(row), h("span", null, compact(value(row))))),
    )
  );
}

/** The label before one such as 2026-W01, 2026-03, 2026-Q1 or 2026. */
function before(label) {
  const [, year, kind, number] = label.match(/^(\d+)(-[WQ]?)?(\d*)$/);
  if (!kind) return `${year - 1}`;
  const weeks = [new Date(Date.UTC(year - 1, 0, 1)), new Date(Date.UTC(year - 1, 11, 31))].some(
    (date) => date.getUTCDay() === 4,
  )
    ? 53
    : 52;
  const [earlier, last] = number > 1 ? [year, number - 1] : [year - 1, { "-W": weeks, "-Q": 4, "-": 12 }[kind]];
  return earlier + kind + `${last}`.padStart(number.length, "0");
}

/** The last periods, with those in which nothing happened. */
function continuous(periods) {
  const nothing = Object.fromEntries(Object.keys(periods[0]).map((figure) => [figure, 0]));
  const shown = [];
  for (
    let label = periods.at(-1).period;
    label >= periods[0].period && shown.length < SHOWN_PERIODS;
    label = before(label)
  ) {
    shown.unshift(periods.find(({ period }) => period === label) ?? { ...nothing, period: label });
  }
  return shown;
}

export async function report({ period = "month", author = "" }) {
  const change = (name) => (event) => (location.hash = route("report", { period, author, [name]: event.target.value }));
  const controls = h(
    ".filters",
    null,
    select(
      "Period",
      period,
      ["week", "month", "quarter", "year"].map((kind) => [kind, `By ${kind}`]),
      change("period"),
    ),
    h("input", {
      type: "search",
      value: author,
      placeholder: "Author",
      "aria-label": "An author's name or address",
      onchange: change("author"),
    }),
  );
  const {
    report: answer,
    branch,
    present,
    failure,
  } = await ask("report", { period, author }).catch((failure) => ({ failure }));
  const heading = h(
    "h1",
    null,
    author ? `The work of ${answer?.subject ?? author}` : "How this repository's code gets made",
  );
  if (!answer?.periods.length) {
    return {
      title: "Report",
      content: [
        heading,
        controls,
        notice("There is nothing to report on", failure?.message ?? "Make a commit, or try another author."),
      ],
    };
  }
  const { total } = answer;
  const periods = continuous(answer.periods);
  const ranked = [...total.discussed, ...total.reworked, ...total.critical];
  const path = (file) => fileLink(file.path, h("bdi", null, file.path), present);
  const content = [
    heading,
    facts(
      h(
        "span.branch",
        null,
        `The history of ${branch ?? "the detached HEAD"}`,
        answer.head && [", up to ", hash(answer.head)],
      ),
      answer.partial_commits > 0 &&
        `This clone lacks the files of ${count(answer.partial_commits, "commit")}, whose lines are not counted.`,
    ),
    facts("These figures describe work, and do not rate people. Agents' lines are those with a captured session."),
    controls,
    h(
      ".tiles",
      null,
      tile(compact(total.commits), "commits"),
      tile(compact(total.lines_added), "lines added"),
      tile(compact(total.lines_removed), "lines removed"),
      tile(percent(total.agent_lines, total.code_lines), "written by agents"),
      tile(compact(total.agent_lines_alive), `of their ${compact(total.agent_lines)} lines alive`),
      tile(compact(total.sessions), "sessions"),
    ),
    periods[0].period > answer.periods[0].period &&
      facts(`The columns show the last ${SHOWN_PERIODS} ${period}s. The totals and rankings are of all time.`),
    h(
      ".charts",
      null,
      columns(
        "Lines added, without blank ones",
        periods,
        ["by agents, alive", (each) => each.agent_lines_alive],
        ["by agents, gone", (each) => each.agent_lines - each.agent_lines_alive],
        ["other", (each) => each.code_lines - each.agent_lines],
      ),
      columns("Commits", periods, ["commits", (each) => each.commits]),
      columns("Sessions", periods, ["sessions", (each) => each.sessions]),
      columns(
        "Rework",
        periods,
        ["fixes within a day", (each) => each.quick_fixes],
        ["reverts", (each) => each.reverts],
      ),
      bars("Most discussed, in sessions", total.discussed, (file) => file.sessions, path),
      bars("Most reworked, in commits", total.reworked, (file) => file.commits, path),
      bars("Critical paths, in commits", total.critical, (file) => file.commits, path),
      bars(
        "Tokens by model, cached ones included",
        total.tokens,
        (use) => use.input + use.output + use.cache_read + use.cache_write,
        (use) => h("span", null, use.model),
      ),
    ),
    ranked.some((file) => !present.includes(file.path)) && facts("Files in grey are not in the work tree any more."),
  ];
  return { title: "Report", content };
}
