package rekal.capture.redact;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.store.Store;

/** Replaces secrets with a mark, and the home folder with {@code ~}. Immutable, and safe for many threads. */
public final class Redactor {
    public static final String MARK = "[REDACTED]";

    /** Stands for a whole text that was forgotten. */
    public static final String FORGOTTEN = "[FORGOTTEN]";

    /** Stands for a turn or a title that was older than {@code rekal.keep} allows. Its notes stay. */
    public static final String EXPIRED = "[EXPIRED]";

    /** Stands for a turn of which its author shares only the notes. */
    public static final String NOT_SHARED = "[NOT SHARED]";

    /** Changes when the rules find more, so that what is stored is looked over again. */
    public static final int RULES_VERSION = 3;

    private static final Triggers<Object> TRIGGERS = triggers();

    private final List<String> homes;
    private final Fingerprints forgotten;
    private final List<Pattern> extra = new ArrayList<>();

    /**
     * @param homes the home folder, in each of its spellings
     * @param extraPatterns the user's own, in RE2 syntax
     */
    public Redactor(Collection<Path> homes, List<String> extraPatterns, Fingerprints forgotten) {
        this.forgotten = forgotten;
        this.homes = homes.stream()
                .filter(home -> home.getNameCount() > 0)
                .map(Path::toString)
                .distinct()
                .toList();
        for (String pattern : extraPatterns) {
            try {
                extra.add(Pattern.compile(pattern, Pattern.MULTILINE));
            } catch (PatternSyntaxException cause) {
                // Going on without it would store what the user asked to keep out.
                throw new RekalException(
                        "rekal.redact holds an invalid pattern (" + cause.getDescription()
                                + "), so nothing was captured. Mend it with 'git config --edit'.",
                        cause);
            }
        }
    }

    /** Whether a text only stands for one that is not here. */
    public static boolean isPlaceholder(String text) {
        return text.equals(FORGOTTEN) || text.equals(EXPIRED) || text.equals(NOT_SHARED);
    }

    /** With the repository's own patterns, and the home folders and forgotten secrets of some callers. */
    public static Redactor of(Repository repository, Settings settings, List<Environment> callers) {
        List<Path> homes = callers.stream().map(Environment::home).distinct().toList();
        return new Redactor(
                spellings(homes), settings.redactions(), ForgottenSecrets.fingerprints(Store.of(repository), homes));
    }

    private static List<Path> spellings(List<Path> homes) {
        List<Path> spellings = new ArrayList<>(homes);
        for (Path home : homes) {
            try {
                spellings.add(home.toRealPath());
            } catch (IOException _) {
                // A home that does not exist has no other spelling.
            }
        }
        return spellings;
    }

    public static Redactor of(Repository repository) {
        return of(repository, repository.settings(), List.of(repository.environment()));
    }

    /** For git's own texts, where they are only shown to their user. That can go on while a pattern is invalid. */
    public static Redactor forShowing(Repository repository) {
        try {
            return of(repository);
        } catch (RekalException _) {
            return of(repository, Settings.DEFAULTS, List.of(repository.environment()));
        }
    }

    private static Triggers<Object> triggers() {
        Triggers<Object> triggers = new Triggers<>();
        Rules.ALL.forEach(rule -> rule.triggers().forEach(word -> triggers.add(word, rule)));
        SpokenSecrets.NAMES.forEach(name -> triggers.add(name.word(), name));
        NamedSecrets.TRIGGERS.forEach(word -> triggers.add(word, word));
        return triggers;
    }

    /** A placeholder stays as it is, whatever a pattern matches in it. */
    public String redact(String text) {
        return isPlaceholder(text) ? text : replace(text, spans(text));
    }

    /** Takes the spans {@link Span#IN_ORDER in order}. They may overlap. */
    static String replace(String text, List<Span> spans) {
        if (spans.isEmpty()) {
            return text;
        }
        StringBuilder clean = new StringBuilder(text.length());
        int copied = 0;
        for (Span span : spans) {
            if (span.start() >= copied) {
                clean.append(text, copied, span.start()).append(span.replacement());
            }
            copied = Math.max(copied, span.end());
        }
        return clean.append(text, copied, text.length()).toString();
    }

    /** The secrets in a text. */
    public List<String> secretsIn(String text) {
        return spans(text).stream()
                .filter(span -> span.replacement().equals(MARK) && !isPlaceholder(text))
                .map(span -> text.substring(span.start(), span.end()))
                .toList();
    }

    /** The lines of a text that {@link #redact} would leave as they are. */
    public List<String> untouchedLines(String text) {
        List<Span> spans = spans(text);
        List<String> lines = new ArrayList<>();
        int next = 0;
        int coveredTo = 0;
        for (int start = 0; start < text.length(); ) {
            int end = endOfLine(text, start);
            while (next < spans.size() && spans.get(next).start() < end) {
                coveredTo = Math.max(coveredTo, spans.get(next++).end());
            }
            if (coveredTo <= start) {
                lines.add(text.substring(start, end));
            }
            start = end + 1;
        }
        return lines;
    }

    private List<Span> spans(String text) {
        List<Span> spans = TerminalCodes.search(text, this::search);
        spans.sort(Span.IN_ORDER);
        return spans;
    }

    private List<Span> search(String text) {
        List<Span> spans = new ArrayList<>();
        PrivateKeys.find(text, spans);
        forgotten.find(text, spans);
        for (int start = 0; start < text.length(); ) {
            int end = endOfLine(text, start);
            // A command may go on in the next line.
            while (end > start && end < text.length() && text.charAt(end - 1) == '\\') {
                end = endOfLine(text, end + 1);
            }
            findInLine(text, start, end, spans);
            start = end + 1;
        }
        for (Pattern pattern : extra) {
            for (Matcher match = pattern.matcher(text); match.find(); ) {
                if (match.end() > match.start()) {
                    spans.add(new Span(match.start(), match.end(), MARK));
                }
            }
        }
        for (String home : homes) {
            findHome(text, home, spans);
        }
        return spans;
    }

    private static void findInLine(String text, int start, int end, List<Span> spans) {
        Set<Rule> rules = new LinkedHashSet<>();
        int nextName = start;
        for (int at = TRIGGERS.next(text, start, end); at < end; at = TRIGGERS.next(text, at + 1, end)) {
            List<Object> owners = TRIGGERS.ownersAt(text, at);
            for (int index = 0; index < owners.size(); index++) {
                switch (owners.get(index)) {
                    case Rule rule -> rules.add(rule);
                    case SpokenSecrets.Name name -> new SpokenSecrets(text, name).find(at, spans);
                    default -> nextName = at < nextName ? nextName : new NamedSecrets(text, spans).find(at);
                }
            }
        }
        if (!rules.isEmpty()) {
            String line = text.substring(start, end);
            rules.forEach(rule -> rule.find(line, start, spans));
        }
    }

    private static void findHome(String text, String home, List<Span> spans) {
        for (int at = text.indexOf(home); at >= 0; at = text.indexOf(home, at + 1)) {
            int end = at + home.length();
            boolean longerName = isNamePart(text, end) || (text.startsWith(".", end) && isNamePart(text, end + 1));
            // "/root" is also the tail of "src/root", while "/home/ann" hardly occurs by chance.
            boolean tail =
                    home.lastIndexOf('/') == 0 && at > 0 && (isNamePart(text, at - 1) || text.charAt(at - 1) == '.');
            if (!longerName && !tail) {
                spans.add(new Span(at, end, "~"));
            }
        }
    }

    private static boolean isNamePart(String text, int at) {
        return at < text.length() && (Character.isLetterOrDigit(text.charAt(at)) || "_-".indexOf(text.charAt(at)) >= 0);
    }

    private static int endOfLine(String text, int start) {
        int end = text.indexOf('\n', start);
        return end < 0 ? text.length() : end;
    }
}
