package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;
import static rekal.capture.session.Titles.cut;

import java.io.File;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.reader.KeptOutput;
import rekal.capture.reader.OwnOutput;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.ShellWords;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** Makes an event fit for the ledger: every text redacted, paths made relative, file contents reduced to hashes. */
final class Scrubber {
    private static final int MAX_PATH = 4096;
    private static final int MAX_PATHS = 100;
    private static final String CUT_MARK = "\n[CUT: rekal keeps " + Limit.TURN.description() + "]";
    /** This many characters are redacted past the point where a turn is cut, so that a private key there is seen whole. */
    private static final int CUT_MARGIN = 8192;

    private final Redactor redactor;
    private final ForgottenHere forgotten;
    private final Places places;

    Scrubber(Redactor redactor, ForgottenHere forgotten, Places places) {
        this.redactor = redactor;
        this.forgotten = forgotten;
        this.places = places;
    }

    /** What the user has forgotten. It matches whole rows, so it is applied later than {@link #scrub}. */
    ForgottenHere forgotten() {
        return forgotten;
    }

    /** The event as it is stored; null when it has nothing to store. A result loses its output: see {@link #kept}. */
    @Nullable
    Event scrub(Event event) {
        return switch (event) {
            case Event.Launch _ -> null;
            case Event.Turn turn ->
                typed(turn).isBlank()
                        ? null
                        : new Event.Turn(
                                turn.session(),
                                turn.key(),
                                turn.role(),
                                turnText(typed(turn)),
                                turn.time(),
                                name(turn.branch()),
                                turn.parent());
            case Event.ToolCall call ->
                new Event.ToolCall(
                        call.session(),
                        call.key(),
                        call.call(),
                        call.time(),
                        name(call.branch()),
                        use(call.use(), requireNonNullElse(call.time(), Instant.EPOCH)));
            case Event.ToolResult result ->
                new Event.ToolResult(
                        result.session(),
                        result.key(),
                        result.call(),
                        result.time(),
                        result.outcome(),
                        null,
                        result.commits().stream()
                                .map(commit -> new Event.Commit(
                                        commit.hash(), cut(text(commit.subject()), LedgerRow.SHORT_TEXT)))
                                .toList(),
                        hashed(result.written()));
            case Event.Usage usage ->
                new Event.Usage(
                        usage.session(),
                        usage.key(),
                        usage.time(),
                        name(usage.model()),
                        usage.input(),
                        usage.output(),
                        usage.cacheRead(),
                        usage.cacheWrite());
            case Event.Title title ->
                title.text().isBlank() ? null : new Event.Title(title.session(), title.kind(), text(title.text()));
            case Event.LeafTitle title ->
                title.text().isBlank() ? null : new Event.LeafTitle(title.leaf(), text(title.text()));
            case Event.Author author ->
                new Event.Author(author.session(), cut(text(author.email()), LedgerRow.SHORT_TEXT));
            case Event.Origin origin -> isOutside(origin.folder(), origin.until()) ? origin : null;
            case Event.LivePath _, Event.StartOver _, Event.CopyOf _, Event.Fork _, Event.Retelling _ -> event;
            case Event.Repeat _, Event.OnlyInOrder _, Event.Diagnostics _, Event.LateOutput _ -> event;
        };
    }

    /** Some agents record what a hook told them as the person's words. */
    private static String typed(Event.Turn turn) {
        return turn.role() == Role.HUMAN ? OwnOutput.withoutRecalled(turn.text()) : turn.text();
    }

    /** {@code command} is empty for a tool that is no shell. */
    KeptOutput kept(String command, String output) {
        return KeptOutput.of(command, output, this::text);
    }

    /** A turn is cut after redaction, or half a secret would no longer look like one. */
    private String turnText(String whole) {
        int most = (int) Limit.TURN.most();
        if (whole.length() <= most) {
            return text(whole);
        }
        String start = cut(whole, most + CUT_MARGIN);
        String redacted = text(start);
        return cut(redacted, Math.clamp(redacted.length() - (start.length() - most), 1, most)) + CUT_MARK;
    }

    /** Redacts a text, and replaces the halves of surrogate pairs, which UTF-8 cannot hold. */
    String text(String text) {
        char[] repaired = null;
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                if (Character.isSupplementaryCodePoint(text.codePointAt(at))) {
                    at++;
                } else {
                    repaired = repaired == null ? text.toCharArray() : repaired;
                    repaired[at] = '\uFFFD';
                }
            }
        }
        return redactor.redact(repaired == null ? text : new String(repaired));
    }

    @Nullable
    String name(@Nullable String name) {
        return name == null ? null : cut(text(name), MAX_PATH);
    }

    private ToolUse use(ToolUse use, Instant time) {
        return new ToolUse(
                cut(text(use.tool()), LedgerRow.SHORT_TEXT),
                name(use.path() == null ? placeElsewhere(use, time) : places.relative(use.path(), time)),
                // Cut after redaction, or half a secret would no longer look like one.
                use.command() == null ? null : cut(text(use.command()), LedgerRow.COMMAND_PREFIX),
                use.edit(),
                hashed(use.written()));
    }

    /** Where a call with no path of its own worked, if that is outside the repository. Sharing must know, and no other column tells. */
    private @Nullable String placeElsewhere(ToolUse use, Instant time) {
        String command = requireNonNullElse(use.command(), "");
        if (use.folder().isEmpty()) {
            return null;
        }
        String folder = ShellWords.folderOf(command, use.folder());
        if (isOutside(folder, time)) {
            return places.absolute(folder);
        }
        // A short command is stored whole, so sharing sees its paths there. A commit message only mentions paths.
        if (command.length() <= LedgerRow.COMMAND_PREFIX || command.contains("git commit")) {
            return null;
        }
        return ShellWords.paths(command).stream()
                .limit(MAX_PATHS)
                .filter(word -> word.matches("(?:\\.\\.|~)/.*|/(?!dev/|tmp/[^/]*$).*/.*"))
                .map(word -> places.absolute(word.startsWith("..") ? folder + "/" + word : word))
                .filter(path -> path != null
                        && new File(path).isFile()
                        && !new File(path).canExecute()
                        && isOutside(path, time))
                .findFirst()
                .orElse(null);
    }

    private boolean isOutside(String path, Instant time) {
        return places.relation(path, time) != Places.Relation.INSIDE;
    }

    private Written hashed(Written written) {
        if (written.text().isEmpty()) {
            return Written.NOTHING;
        }
        Map<Long, Integer> replaced = new HashMap<>();
        written.replaced().lines().forEach(line -> replaced.merge(Hashes.line(line), 1, Integer::sum));
        List<String> lines = redactor.untouchedLines(written.text());
        long[] added = new long[lines.size()];
        int count = 0;
        for (String line : lines) {
            long hash = Hashes.line(line);
            if (!line.isBlank() && (!replaced.containsKey(hash) || replaced.merge(hash, -1, Integer::sum) < 0)) {
                added[count++] = hash;
            }
        }
        return Written.hashed(Arrays.copyOf(added, count));
    }
}
