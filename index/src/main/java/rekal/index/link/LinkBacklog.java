package rekal.index.link;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The commits whose links are still to be made. Both lists are oldest first.
 *
 * <p>A long history is read newest first. But whether an edit is fresh depends on the earlier commits, so those that
 * any session's work touches are read once more at the end, oldest first. The links are then the same as if there had
 * been one pass.
 *
 * @param unsettled newer than the unread ones, and linked without knowing those
 * @param total how many there were at the start; negative if they have not even been listed
 */
public record LinkBacklog(List<String> unread, List<String> unsettled, int total) {
    static final LinkBacklog NONE = new LinkBacklog(List.of(), List.of(), 0);
    static final LinkBacklog UNLISTED = new LinkBacklog(List.of(), List.of(), -1);

    public boolean hasCommits() {
        return !unread.isEmpty() || !unsettled.isEmpty();
    }

    /** The progress so far, out of twice the total, since any commit may be read twice. */
    long done() {
        return 2L * total - 2L * unread.size() - unsettled.size();
    }

    LinkBacklog without(Set<String> commits) {
        return commits.isEmpty() || !hasCommits()
                ? this
                : new LinkBacklog(without(unread, commits), without(unsettled, commits), total);
    }

    private static List<String> without(List<String> list, Set<String> commits) {
        return list.stream().filter(sha -> !commits.contains(sha)).toList();
    }

    /** With newer commits that have not been read. */
    LinkBacklog withUnread(List<String> commits) {
        List<String> all = joined(joined(unread, unsettled), commits);
        return new LinkBacklog(all, List.of(), all.size());
    }

    /** With newer commits that have been read. If nothing older waits, their links are final. */
    LinkBacklog withRead(List<String> commits) {
        return hasCommits() ? new LinkBacklog(unread, joined(unsettled, commits), total + commits.size()) : NONE;
    }

    static List<String> joined(List<String> older, List<String> newer) {
        return Stream.concat(older.stream(), newer.stream()).toList();
    }
}
