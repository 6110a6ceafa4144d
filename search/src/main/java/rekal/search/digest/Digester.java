package rekal.search.digest;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.capture.text.Tokens;

/** Picks sentences greedily: each time the one that adds most for its length, in new names and in story. */
@API(status = INTERNAL)
public final class Digester {
    private static final int TOKENS_IN_10000 = 600;

    /** A short conversation gets this much, which its share would not fill a sentence with. */
    private static final int LEAST_TOKENS = 300;

    private static final int MAX_FILES = 12;
    private static final double NAME_WORTH = 9;

    /** Each further sentence of one turn tells this share of the one before. */
    private static final double SAME_TURN = 0.4;

    /** Below 1, so that a full sentence can beat a fragment. */
    private static final double LENGTH_POWER = 0.7;

    private static final int LABEL_LENGTH = "- [999] human: \n".length();

    private record Offer(DigestLine line, double worth) {}

    private final String header;
    private final RecurringTerms terms;
    private final List<DigestLine> chosen = new ArrayList<>();
    private final Set<String> named = new HashSet<>();
    private final Map<Integer, Integer> quoted = new HashMap<>();
    private String files = "";

    private Digester(String header, RecurringTerms terms) {
        this.header = header;
        this.terms = terms;
    }

    /** With no budget, it gets 600 tokens for each 10,000. */
    public static Digest of(
            StoredSession session, List<StoredTurn> turns, List<String> changed, @Nullable Integer budget) {
        int source = Tokens.of(
                turns.stream().mapToLong(turn -> turn.content().length()).sum());
        long room = Tokens.CHARACTERS
                * (budget != null ? budget : Math.max(LEAST_TOKENS, (long) source * TOKENS_IN_10000 / 10_000));
        String header = OwnOutput.DIGEST + session.shortId() + ": " + session.title() + "\n";
        Digester digester = new Digester(
                header.length() <= room / 4 ? header : OwnOutput.DIGEST + session.shortId() + ":\n",
                new RecurringTerms(turns));
        if (digester.header.length() > room) {
            throw new RekalException(
                    "a budget of " + budget + " is too small for a digest. Give it 100 tokens or more.");
        }
        Candidates candidates = new Candidates(turns, digester.terms);
        candidates
                .request()
                .forEach(line -> digester.takeIfItFits(shortened(line, (int) Math.min(room / 3, 600)), room));
        digester.listFiles(changed, Math.min(room / 9, room - digester.render().length()));
        digester.fill(candidates.all(), room);
        return new Digest(
                session.id(),
                source,
                digester.render(),
                digester.quoted.keySet().stream().sorted().toList());
    }

    /** A request is quoted even if it is one endless sentence. */
    private static DigestLine shortened(DigestLine line, int length) {
        int space = line.text().lastIndexOf(' ', length);
        return line.text().length() <= length
                ? line
                : new DigestLine(
                        line.turn(),
                        line.number(),
                        line.text().substring(0, space > 0 ? space : line.text().offsetByCodePoints(0, length / 2))
                                + "…",
                        line.section(),
                        0,
                        1,
                        Set.of(),
                        line.topics());
    }

    /** Those that the conversation talks about come first, and notes outside the repository last. */
    private void listFiles(List<String> changed, long room) {
        List<String> ordered = changed.stream()
                .sorted(Comparator.<String, Boolean>comparing(file -> file.startsWith("~") || file.startsWith("/"))
                        .thenComparing(file -> terms.keyNames(file).isEmpty()))
                .toList();
        for (int count = Math.min(MAX_FILES, ordered.size()); count > 0 && files.isEmpty(); count--) {
            String line = "\nFiles changed: " + String.join(", ", ordered.subList(0, count))
                    + (count < ordered.size() ? " and " + (ordered.size() - count) + " more" : "") + "\n";
            files = line.length() <= room ? line : "";
        }
        named.addAll(terms.keyNames(files));
    }

    /** A line's worth only falls as others are taken, so it is weighed again only when it comes to the front. */
    private void fill(List<DigestLine> lines, long room) {
        PriorityQueue<Offer> offers =
                new PriorityQueue<>(Comparator.comparingDouble(Offer::worth).reversed());
        lines.forEach(line -> offers.add(new Offer(line, worth(line))));
        for (long left = room - render().length(); !offers.isEmpty(); ) {
            Offer offer = offers.remove();
            DigestLine line = offer.line();
            double worth = line.text().length() < left ? worth(line) : 0;
            if (worth > 0 && worth < offer.worth()) {
                offers.add(new Offer(line, worth));
            } else if (worth > 0 && chosen.stream().noneMatch(other -> repeats(line, other))) {
                left = takeIfItFits(line, room).orElse(left);
            }
        }
    }

    private double worth(DigestLine line) {
        long fresh = line.names().stream().filter(name -> !named.contains(name)).count();
        double story = line.merit()
                * Math.pow(SAME_TURN, quoted.getOrDefault(line.turn().index(), 0));
        return line.form()
                * (NAME_WORTH * fresh + story)
                / Math.pow(line.text().length() + 2 * LABEL_LENGTH, LENGTH_POWER);
    }

    private boolean repeats(DigestLine line, DigestLine other) {
        return line.text().equals(other.text())
                || (line.turn().index() == other.turn().index() && line.number() == other.number())
                || (line.topics().size() > 2
                        && named.containsAll(line.names())
                        && line.topics().stream()
                                                .filter(other.topics()::contains)
                                                .count()
                                        * 4
                                > line.topics().size() * 3L);
    }

    /** Returns the room that is left, if the line was taken. */
    private OptionalLong takeIfItFits(DigestLine line, long room) {
        chosen.add(line);
        long left = room - render().length();
        if (left < 0) {
            chosen.removeLast();
            return OptionalLong.empty();
        }
        named.addAll(line.names());
        quoted.merge(line.turn().index(), 1, Integer::sum);
        return OptionalLong.of(left);
    }

    private String render() {
        StringBuilder text = new StringBuilder(header);
        DigestLine last = null;
        for (DigestLine line : chosen.stream()
                .sorted(Comparator.comparing(DigestLine::section)
                        .thenComparingInt(line -> line.turn().index())
                        .thenComparingInt(DigestLine::number))
                .toList()) {
            if (last != null
                    && last.section() == line.section()
                    && last.turn().index() == line.turn().index()) {
                text.setLength(text.length() - 1);
                text.append(last.number() + 1 == line.number() && last.text().matches(".*[.!?:。]") ? " " : " … ");
            } else {
                text.append(
                                last != null && last.section() == line.section()
                                        ? ""
                                        : "\n" + line.section().heading + "\n")
                        .append("- [")
                        .append(line.turn().index())
                        .append("] ")
                        .append(
                                line.turn().role() == Role.ASSISTANT
                                        ? ""
                                        : line.turn().role().label() + ": ")
                        .append(line.turn().abandoned() ? "(rewound) " : "");
            }
            text.append(line.text()).append('\n');
            last = line;
        }
        return text.append(files).toString();
    }
}
