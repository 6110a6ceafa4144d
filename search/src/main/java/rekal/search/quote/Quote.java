package rekal.search.quote;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;
import rekal.search.statement.Label;
import rekal.search.statement.Prose;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;

/** Some consecutive statements of a turn, as one line of text. It has the terms and the labels of them all. */
public final class Quote {
    private static final Pattern BULLET = Pattern.compile("^(?:[-*+•>] )+(?:\\[.] )?");
    private static final Pattern BULLET_OR_NUMBER = Pattern.compile("^(?:[-*+•>] |\\d+[.)] )+(?:\\[.] )?");
    private static final String STOPS = ".!?:,;。？！…";

    /** A longer quote says more than what the agent is about to do, or has done. */
    private static final int LONGEST_NARRATION = 200;

    private static final int SHORTEST_EXPLANATION = 20;
    private static final int SHORTEST_ALONE = 25;

    /** A shorter list item makes sense only within its list, and a shorter lead-in only with what follows. */
    private static final int SHORTEST_PART = 55;

    private final List<Statement> turn;
    private final List<Statement> statements;
    private final @Nullable Quote answered;
    private volatile @Nullable String text;
    private volatile @Nullable Set<String> terms;

    /** Of a turn's statements, those from {@code first} to {@code last}, both included. */
    public Quote(List<Statement> turn, int first, int last) {
        this(turn, turn.subList(first, last + 1), null);
    }

    private Quote(List<Statement> turn, List<Statement> statements, @Nullable Quote answered) {
        this.turn = turn;
        this.statements = statements;
        this.answered = answered;
    }

    /** A whole turn. Empty if it has no statement. */
    public static Optional<Quote> ofAll(List<Statement> turn) {
        return turn.isEmpty() ? Optional.empty() : Optional.of(new Quote(turn, 0, turn.size() - 1));
    }

    /** A text that is weighed as one statement, such as a note. */
    public static Quote ofText(Splitter splitter, TurnRef turn, String text) {
        return new Quote(List.of(splitter.unsplit(turn, text)), 0, 0);
    }

    /** A note, as if it had been said where its first citation was. */
    public static Quote ofNote(Splitter splitter, StoredNote note) {
        StoredNote.Citation cited = note.cites().getFirst();
        return ofText(splitter, new TurnRef(cited.sessionId(), cited.turn(), cited.role(), cited.time()), note.text());
    }

    /** For a reply that makes no sense by itself. It then also has the terms of what it answers, and counts as that much longer. */
    public Quote answering(Quote question) {
        return new Quote(turn, statements, question);
    }

    public Optional<Quote> answered() {
        return Optional.ofNullable(answered);
    }

    public Statement first() {
        return statements.getFirst();
    }

    public Statement last() {
        return statements.getLast();
    }

    public TurnRef turn() {
        return first().turn();
    }

    public List<Statement> statements() {
        return statements;
    }

    /** All the statements of its turn. */
    public List<Statement> wholeTurn() {
        return turn;
    }

    /** Without blocks of code. A semicolon stands for a bullet, and only a list of several items keeps its numbers. */
    public String text() {
        String known = text;
        if (known == null) {
            Pattern marker = isList() ? BULLET : BULLET_OR_NUMBER;
            StringBuilder line = new StringBuilder();
            for (Statement statement : statements) {
                if (statement.form() != Statement.Form.CODE) {
                    line.append(separator(line, statement))
                            .append(marker.matcher(statement.text()).replaceFirst(""));
                }
            }
            known = line.toString().strip();
            text = known;
        }
        return known;
    }

    private static String separator(CharSequence line, Statement next) {
        boolean hasStop = line.isEmpty() || STOPS.indexOf(line.charAt(line.length() - 1)) >= 0;
        return hasStop || !next.opensBlock() ? " " : "; ";
    }

    /** For a quote that is shown with nothing around it: without "Good catch!" before it or a colon after it. */
    public String sentence() {
        String words = turn().role() == Role.HUMAN ? text() : first().labeller().withoutInterjections(text());
        String stop = last().form().isHeading() ? "" : ".";
        return words.endsWith(":") ? words.substring(0, words.length() - 1) + stop : words;
    }

    public int length() {
        return text().length() + (answered == null ? 0 : answered.length());
    }

    public Set<String> terms() {
        Set<String> known = terms;
        if (known == null) {
            known = new HashSet<>(answered == null ? Set.of() : answered.terms());
            for (Statement statement : statements) {
                known.addAll(statement.form() == Statement.Form.CODE ? Set.of() : statement.terms());
            }
            terms = known;
        }
        return known;
    }

    /** Whether any of its statements has the label. */
    public boolean is(Label label) {
        for (Statement statement : statements) {
            if (statement.form() != Statement.Form.CODE && statement.is(label)) {
                return true;
            }
        }
        return false;
    }

    /** The terms of each thing that it gives up. */
    public List<Set<String>> givenUp() {
        return first().labeller().givenUpIn(text()).stream().map(TextTerms::of).toList();
    }

    public boolean isQuestion() {
        return last().text().endsWith("?");
    }

    /** Whether it says something: more than a person's "yes, go ahead", or an agent's "Let me check" or "Done". */
    public boolean isInformative() {
        if (turn().role() == Role.HUMAN) {
            // A "!" starts a shell command that the person ran in the agent.
            return !first().text().startsWith("!")
                    && statements.stream().anyMatch(statement -> !statement.is(Label.FILLER));
        }
        boolean aboutTheWork =
                length() < LONGEST_NARRATION && (is(Label.NARRATION) || is(Label.PROGRESS) || text().endsWith(":"));
        return length() >= SHORTEST_EXPLANATION && (!aboutTheWork || givesAReason());
    }

    /** Whether it makes sense with nothing around it, and is no narration or report of progress. */
    public boolean standsAlone() {
        Statement first = first();
        boolean isPart = first.form() == Statement.Form.LIST_ITEM || text().endsWith(":");
        return first.form().isProse()
                && !last().form().isHeading()
                && length() >= (isPart ? SHORTEST_PART : SHORTEST_ALONE)
                && length() <= Neighbours.LONGEST
                && !first.is(Label.CONTINUATION)
                && !is(Label.PROGRESS)
                && Prose.isWritten(text())
                && (turn().role() == Role.HUMAN || !(is(Label.NARRATION) || isQuestion()));
    }

    /** Whether it has several items of a list. */
    public boolean isList() {
        return statements.stream()
                        .filter(statement -> statement.opensBlock() && statement.form() == Statement.Form.LIST_ITEM)
                        .count()
                > 1;
    }

    /** How many paragraphs, headings and list items it runs through. */
    int blocks() {
        return 1
                + (int) statements.stream()
                        .skip(1)
                        .filter(Statement::opensBlock)
                        .count();
    }

    public boolean givesAReason() {
        return is(Label.REASON) || is(Label.CAUSE) || is(Label.DECISION);
    }

    /** Whether the two have a statement in common. A turn may have been split twice, or in several pieces. */
    boolean overlaps(Quote other) {
        int place = Math.max(first().place(), other.first().place());
        return turn().equals(other.turn())
                && place <= Math.min(last().place(), other.last().place())
                && turn.get(place).text().equals(other.turn.get(place).text());
    }

    /** Whether the other starts where this one ends. */
    public boolean precedes(Quote other) {
        return turn().equals(other.turn())
                && last().place() + 1 == other.first().place();
    }

    /** Some quotes of one turn in their order, with a mark wherever statements are left out. */
    public static String joined(Collection<Quote> quotes) {
        StringBuilder line = new StringBuilder();
        Quote before = null;
        for (Quote quote : quotes.stream()
                .sorted(Comparator.comparingInt(each -> each.first().place()))
                .toList()) {
            if (before != null) {
                line.append(before.precedes(quote) ? separator(line, quote.first()) : " … ");
            }
            line.append(quote.text());
            before = quote;
        }
        return line.toString();
    }
}
