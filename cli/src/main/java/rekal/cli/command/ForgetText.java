package rekal.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Ulid;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.engine.integrity.ErasurePreview;
import rekal.engine.integrity.Forgotten;
import rekal.engine.integrity.Unwanted;

/** Words what {@code forget} will do, and what it did. */
record ForgetText(Console console) {
    /** A long list shows so many lines from each of its ends. */
    private static final int AT_EACH_END = 10;

    private static final int MOST_AUTHORS = 10;
    private static final int TITLE_LENGTH = 60;

    static String extent(Forgotten forgotten) {
        return "text in " + Text.count(forgotten.turns(), "turn")
                + (forgotten.rows() > forgotten.turns()
                        ? " and " + Text.count(forgotten.rows() - forgotten.turns(), "other row")
                        : "")
                + " of " + Text.count(forgotten.sessions().size(), "session");
    }

    /** Prints the sessions, oldest first, and what becomes of their notes. A long list is cut, unless it is wanted {@code whole}. */
    void list(ErasurePreview planned, boolean whole, boolean withTitles) {
        List<ErasurePreview.Family> families = planned.families();
        if (families.isEmpty()) {
            return;
        }
        TextTable table = new TextTable();
        for (ErasurePreview.Family family : families) {
            StoredSession session = family.session();
            table.add(
                    "",
                    session.shortId(),
                    console.date(session.startedAt()),
                    authorOf(family),
                    Text.count(family.turns(), "turn") + (family.isPartial() ? ", not all" : ""),
                    withTitles ? Text.cut(session.title(), TITLE_LENGTH) : "");
        }
        List<String> lines = table.lines();
        int hidden = lines.size() - 2 * AT_EACH_END;
        if (whole || hidden < 2) {
            lines.forEach(console::print);
        } else {
            lines.subList(0, AT_EACH_END).forEach(console::print);
            console.print("  … " + Text.count(hidden, "more session") + ", which --dry-run lists");
            lines.subList(AT_EACH_END + hidden, lines.size()).forEach(console::print);
            console.print("Sessions by author: " + Text.oneLine(byAuthor(families)) + ".");
        }
        Set<String> subagents = new HashSet<>(planned.extent().sessions());
        families.forEach(family -> subagents.remove(family.session().id()));
        if (!subagents.isEmpty()) {
            console.print("That includes " + Text.count(subagents.size(), "session") + " of their subagents.");
        }
        console.print(notes(planned));
    }

    private static String authorOf(ErasurePreview.Family family) {
        return requireNonNullElse(family.session().author(), "no author");
    }

    /** Those with the most sessions first. */
    private static String byAuthor(List<ErasurePreview.Family> families) {
        Map<String, Long> counts = families.stream()
                .collect(Collectors.groupingBy(ForgetText::authorOf, TreeMap::new, Collectors.counting()));
        return Text.listed(
                counts.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .map(author -> author.getKey() + " " + Text.grouped(author.getValue()))
                        .toList(),
                MOST_AUTHORS);
    }

    private static String notes(ErasurePreview planned) {
        String kept = Text.count(planned.notesKept(), "note") + " will stay, with the statements cited.";
        if (planned.notesErased() == 0) {
            return planned.notesKept() == 0 ? "These sessions have no notes." : kept;
        }
        return Text.count(planned.notesErased(), "note")
                + " will go too, since a note goes with anything that its writer read."
                + (planned.notesKept() == 0 ? "" : " " + kept);
    }

    void forgot(Forgotten done, Unwanted unwanted, List<String> notSearched) {
        boolean secret = unwanted instanceof Unwanted.Secret;
        if (done.rows() > 0) {
            console.print("Forgot " + extent(done) + ".");
        } else if (secret) {
            console.print("The ledger does not have that text, and later captures will leave it out.");
        } else {
            console.print("There is nothing to forget.");
        }
        if (!done.transcripts().isEmpty() || !done.snapshots().isEmpty() || done.othersHold()) {
            console.print("These copies remain:");
        }
        transcripts(done.transcripts(), !(unwanted instanceof Unwanted.Talk));
        done.snapshots().forEach(id -> console.print("  snapshot    " + Ulid.shorten(id)));
        if (!done.snapshots().isEmpty()) {
            console.print(console.pasteable().within("  'rekal freeze --delete ID...' deletes snapshots."));
        }
        if (done.othersHold()) {
            console.print(
                    "  packs       of another clone. Forget it there too; if that clone is gone, 'rekal push --adopt ID' takes it back.");
        }
        notSearched.forEach(cause -> console.print("Not searched, so it may be there too: " + Text.oneLine(cause)));
        if (secret || (done.rows() > 0 && !(unwanted instanceof Unwanted.Talk))) {
            console.print(
                    "If it was a secret, rotate it: the agent's provider, your backups and any export have seen it.");
        }
    }

    private void transcripts(List<String> files, boolean whole) {
        int shown = whole || files.size() <= AT_EACH_END + 1 ? files.size() : AT_EACH_END;
        files.subList(0, shown).forEach(file -> console.print("  transcript  " + Text.oneLine(file)));
        if (shown < files.size()) {
            console.print("  … " + Text.count(files.size() - shown, "more transcript"));
        }
    }
}
