package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.index.link.Footprint;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.SearchResult.Relevance;
import rekal.search.why.Reason;

/**
 * A search's results for a person. Each session or commit has a heading, quotes, and the command to read on. A note that answers goes before the quotes. The first sessions get
 * the most quotes, since the answer is most likely there.
 */
public record SearchText(Console console, boolean explain) {
    /** A shorter quote is printed again rather than referred to. */
    private static final int FOLDED_FROM = 80;
    /** The characters that five results fill: a little under 1,000 tokens. */
    private static final int ROOM = 3900;
    /** This many results get whole quotes. The others get one line each. */
    private static final int QUOTED_FULLY = 3;

    private static final int LINE = 140;
    /** A note is one sentence, and says little when it is cut, so it may take two lines. */
    private static final int NOTE_LINES = 2 * LINE;

    private static final int LONGEST_HEADING = 160;
    /** The result that each further quote goes to, while there is room. */
    private static final List<Integer> TURNS = List.of(0, 0, 1, 0, 1, 2, 0, 0, 1, 2);

    /** Beside sessions, at most so many commits are printed. */
    private static final int MOST_COMMITS = 2;

    /** The characters of a heading and of the command to read on, without the author and the title. */
    private static final int FRAME =
            "2026-01-01    1234567  \n  assistant: \n  rekal show 123456789012 --turn 123 --full\n\n".length();

    public void print(SearchResult result) {
        List<SearchResult.Hit> hits = result.hits();
        List<SearchResult.CommitHit> commits = worthReading(result);
        List<List<SearchResult.Excerpt>> quotes = quotes(
                hits, ROOM - commits.stream().mapToInt(SearchText::lengthOf).sum());
        Set<String> shown = new HashSet<>();
        StandingText marks = new StandingText(console);
        List<List<String>> blocks = new ArrayList<>();
        for (int rank = 0; rank < hits.size(); rank++) {
            blocks.add(linesOf(hits.get(rank), quotes.get(rank), shown, marks));
        }
        int leading = 0;
        for (SearchResult.CommitHit commit : commits) {
            blocks.add(commit.relevance() == Relevance.LEADS ? leading++ : blocks.size(), linesOf(commit));
        }
        for (int at = 0; at < blocks.size(); at++) {
            if (at > 0) {
                console.print("");
            }
            blocks.get(at).forEach(console::print);
        }
    }

    /** The commits that answer, the newest first, since it may have overturned the others. Else the nearest, if they are all there is. */
    public static List<SearchResult.CommitHit> worthReading(SearchResult result) {
        List<SearchResult.CommitHit> answering = result.commits().stream()
                .filter(commit -> commit.relevance() != Relevance.NEAR)
                .limit(result.hits().isEmpty() ? Integer.MAX_VALUE : MOST_COMMITS)
                .sorted(Comparator.comparing(SearchResult.CommitHit::time).reversed())
                .toList();
        return answering.isEmpty() && result.hits().isEmpty() ? result.commits() : answering;
    }

    private static List<List<SearchResult.Excerpt>> quotes(List<SearchResult.Hit> hits, int characters) {
        List<List<SearchResult.Excerpt>> quotes = new ArrayList<>();
        List<Iterator<SearchResult.Excerpt>> further = new ArrayList<>();
        int room = characters;
        for (SearchResult.Hit hit : hits) {
            further.add(hit.passages().iterator());
            SearchResult.Excerpt best =
                    hit.notes().isEmpty() ? further.getLast().next() : noteOf(hit);
            int line = hit.notes().isEmpty() ? LINE : NOTE_LINES;
            SearchResult.Excerpt first = quotes.size() < QUOTED_FULLY
                            || hit.score() == 0
                            || best.snippet().length() <= line
                    ? best
                    : best.cutTo(line);
            room -= quotes.size() < SearchRequest.DEFAULT_LIMIT ? frameOf(hit) + lengthOf(first) : 0;
            quotes.add(new ArrayList<>(List.of(first)));
        }
        Stream<Integer> afterNotes = IntStream.range(0, Math.min(hits.size(), QUOTED_FULLY))
                .filter(rank -> !hits.get(rank).notes().isEmpty())
                .boxed();
        for (int rank : Stream.concat(afterNotes, TURNS.stream()).toList()) {
            if (rank < hits.size() && further.get(rank).hasNext()) {
                SearchResult.Excerpt next = further.get(rank).next();
                int length = label(next, quotes.get(rank).getFirst()).length() + lengthOf(next) + 5;
                if (length <= room
                        && quotes.stream()
                                .flatMap(List::stream)
                                .noneMatch(other -> other.snippet().equals(next.snippet()))) {
                    quotes.get(rank).add(next);
                    room -= length;
                }
            }
        }
        return quotes;
    }

    /** A result's first note, set like a quote of a turn that it cites: the best quote's turn, if that is one. */
    private static SearchResult.Excerpt noteOf(SearchResult.Hit hit) {
        SearchResult.NoteHit note = hit.notes().getFirst();
        SearchResult.Excerpt best = hit.passages().getFirst();
        SearchResult.NoteHit.Cited source = note.cites().stream()
                .filter(cited -> cited.sessionId().equals(best.sessionId()) && cited.turn() == best.turn())
                .findFirst()
                .orElse(note.cites().getFirst());
        return new SearchResult.Excerpt(
                source.sessionId(),
                source.turn(),
                Reason.Note.labelOf(note.reworded()),
                null,
                note.text(),
                note.highlights(),
                note.standing());
    }

    /** The most characters that a result takes without its quotes. */
    private static int frameOf(SearchResult.Hit hit) {
        return FRAME
                + requireNonNullElse(hit.session().author(), "").length()
                + hit.session().title().length();
    }

    private static int lengthOf(SearchResult.Excerpt quote) {
        return quote.snippet().length()
                + quote.standing()
                        .warning()
                        .map(warning -> warning.length() + 7)
                        .orElse(0);
    }

    private static int lengthOf(SearchResult.CommitHit commit) {
        return FRAME
                + commit.author().length()
                + commit.subject().length()
                + commit.snippet().length();
    }

    private List<String> linesOf(SearchResult.CommitHit commit) {
        String place = placeOf(commit.repository());
        String heading = new SessionText(console)
                .heading(
                        commit.time(),
                        commit.author(),
                        commit.commit(),
                        commit.subject(),
                        Math.min(LONGEST_HEADING, console.width() - place.length()));
        List<String> lines = new ArrayList<>(List.of(console.styled(Style.NAME, place) + heading));
        if (!heading.contains(commit.snippet())) {
            lines.addAll(new QuoteText(console).lines("commit", commit.snippet(), commit.highlights()));
        }
        lines.add(readOn(commit.repository(), "git", "show " + Text.shortHash(commit.commit())));
        return lines;
    }

    private List<String> linesOf(
            SearchResult.Hit hit, List<SearchResult.Excerpt> quotes, Set<String> shown, StandingText marks) {
        QuoteText text = new QuoteText(console);
        SearchResult.Excerpt best = quotes.getFirst();
        Instant time = hit.time();
        String place = placeOf(hit.repository());
        String commit =
                hit.footprint().commitAfter(time).map(Footprint.Made::sha).orElse(null);
        List<String> lines = new ArrayList<>();
        lines.add(console.styled(Style.NAME, place)
                + new SessionText(console).heading(hit.session(), time, commit, console.width() - place.length()));
        boolean standAlike = quotes.stream().allMatch(quote -> quote.standing().equals(best.standing()));
        if (standAlike) {
            marks.line(best.standing(), SessionText.INDENT).ifPresent(lines::add);
        }
        for (SearchResult.Excerpt quote : quotes) {
            boolean fresh = shown.add(quote.snippet()) || quote.snippet().length() < FOLDED_FROM;
            lines.addAll(text.lines(
                    label(quote, best),
                    fresh ? quote.snippet() : "(the same words as above)",
                    fresh ? quote.highlights() : List.of()));
            if (!standAlike) {
                marks.line(quote.standing(), SessionText.INDENT.repeat(2)).ifPresent(lines::add);
            }
        }
        if (explain && !hit.signals().isEmpty()) {
            lines.addAll(text.score(hit.shares()));
        }
        String turn = " --turn " + best.turn() + (best.role().equals("tool") ? " --full" : "");
        lines.add(readOn(hit.repository(), "rekal", "show " + best.shortId() + turn));
        return lines;
    }

    private String readOn(@Nullable Path repository, String program, String arguments) {
        Pasteable pasteable = repository == null ? console.pasteable() : new Pasteable(repository);
        return SessionText.INDENT + console.styled(Style.DIM, pasteable.command(program, arguments));
    }

    private static String placeOf(@Nullable Path repository) {
        return repository == null ? "" : Text.oneLine(nameOf(repository)) + "  ";
    }

    /** The command to read on names the first quote's turn, so the others name their own. */
    private static String label(SearchResult.Excerpt quote, SearchResult.Excerpt first) {
        if (!quote.sessionId().equals(first.sessionId())) {
            return quote.role() + ", turn " + quote.turn() + " of " + quote.shortId();
        }
        return quote.turn() == first.turn() ? quote.role() : quote.role() + ", turn " + quote.turn();
    }

    /** {@code --repo} may name a folder within it. */
    private static String nameOf(Path repository) {
        return String.valueOf(Stream.iterate(repository, Objects::nonNull, Path::getParent)
                .filter(folder -> Files.exists(folder.resolve(".git")))
                .findFirst()
                .orElse(repository)
                .getFileName());
    }
}
