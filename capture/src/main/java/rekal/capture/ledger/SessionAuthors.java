package rekal.capture.ledger;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.redact.Redactor;

/** Finds sessions by their author's whole address, in any letter case. */
public record SessionAuthors(Ledger ledger) {
    private static final Pattern NAME_AND_ADDRESS = Pattern.compile("[^<>]*<([^<>]*)>");

    /** The address in lower case, also of {@code Name <address>}. */
    public static String addressOf(String author) {
        Matcher named = NAME_AND_ADDRESS.matcher(author.strip());
        return (named.matches() ? named.group(1) : author).strip().toLowerCase(Locale.ROOT);
    }

    public SortedSet<String> addresses() {
        SortedSet<String> addresses = new TreeSet<>(
                ledger.select("SELECT DISTINCT user_email FROM session_records", row -> addressOf(row.text(1))));
        addresses.remove("");
        return addresses;
    }

    /** The ids of the sessions whose address was redacted, in whole or in part, without subagents. */
    public List<String> sessionsOfRedacted() {
        return ledger.select(
                "SELECT id FROM sessions WHERE parent_session_id IS NULL AND contains(user_email, '" + Redactor.MARK
                        + "') ORDER BY id",
                row -> row.text(1));
    }

    /** The ids of an author's sessions and of their subagents. */
    public List<String> sessionsOf(String author) {
        String address = addressOf(author);
        Set<String> own = new TreeSet<>();
        ledger.forEach("SELECT id, user_email FROM session_records", row -> {
            if (addressOf(row.text(2)).equals(address)) {
                own.add(row.text(1));
            }
        });
        for (List<String> added = List.copyOf(own); !added.isEmpty(); ) {
            added = subagentsOf(added).stream().filter(own::add).toList();
        }
        return List.copyOf(own);
    }

    private List<String> subagentsOf(List<String> sessions) {
        return ledger.select(
                "SELECT id FROM sessions WHERE parent_session_id IN " + Sql.among(sessions), row -> row.text(1));
    }
}
