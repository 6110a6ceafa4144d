package rekal.capture.ingest;

import static rekal.capture.session.Titles.cut;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.ledger.Fact;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.ShellWords;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** Makes an event fit for the ledger: every text redacted, paths made relative, file contents reduced to hashes. */
final class Scrubber {
    private static final int MAX_PATH = 4096;
    private static final String CUT_MARK = "\n[CUT: rekal keeps " + Limit.TURN.description() + "]";
    /** Of a failed tool's output, so much is searched for its first line. A private key fits in it. */
    private static final int ERROR_HEAD = 8192;

    private final Redactor redactor;
    private final Places places;

    Scrubber(Redactor redactor, Places places) {
        this.redactor = redactor;
        this.places = places;
    }

    /** The event as it is stored; null when it has nothing to store. */
    @Nullable
    Event scrub(Event event) {
        return switch (event) {
            case Event.Launch _ -> null;
            case Event.Turn turn ->
                turn.text().isBlank()
                        ? null
                        : new Event.Turn(
                                turn.session(),
                                turn.key(),
                                turn.role(),
                                turnText(turn.text()),
                                turn.time(),
                                name(turn.branch()),
                                turn.parent());
            case Event.ToolCall call ->
                new Event.ToolCall(
                        call.session(), call.key(), call.call(), call.time(), name(call.branch()), use(call.use()));
            case Event.ToolResult result ->
                new Event.ToolResult(
                        result.session(),
                        result.key(),
                        result.call(),
                        result.time(),
                        result.outcome(),
                        result.error() == null ? null : firstLine(result.error()),
                        result.commits().stream()
                                .map(commit ->
                                        new Event.Commit(commit.hash(), cut(text(commit.subject()), Fact.SHORT_TEXT)))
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
            case Event.Author author -> new Event.Author(author.session(), cut(text(author.email()), Fact.SHORT_TEXT));
            case Event.RolledBack _, Event.Repeat _ -> event;
        };
    }

    /** A turn is cut after redaction, or half a secret would no longer look like one. */
    private String turnText(String whole) {
        int most = (int) Limit.TURN.most();
        if (whole.length() <= most) {
            return text(whole);
        }
        String start = cut(whole, most + ERROR_HEAD);
        String redacted = text(start);
        return cut(redacted, Math.clamp(redacted.length() - (start.length() - most), 1, most)) + CUT_MARK;
    }

    /** Redacts a text, and replaces the halves of surrogate pairs, which UTF-8 cannot hold. */
    String text(String text) {
        char[] mended = null;
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                if (Character.isSupplementaryCodePoint(text.codePointAt(at))) {
                    at++;
                } else {
                    mended = mended == null ? text.toCharArray() : mended;
                    mended[at] = '\uFFFD';
                }
            }
        }
        return redactor.redact(mended == null ? text : new String(mended));
    }

    @Nullable
    String name(@Nullable String name) {
        return name == null ? null : cut(text(name), MAX_PATH);
    }

    private ToolUse use(ToolUse use) {
        return new ToolUse(
                cut(text(use.tool()), Fact.SHORT_TEXT),
                name(use.path() == null ? folderElsewhere(use) : places.relative(use.path())),
                // Cut after redaction, or half a secret would no longer look like one.
                use.command() == null ? null : cut(text(use.command()), Fact.COMMAND_PREFIX),
                use.edit(),
                hashed(use.written()));
    }

    /** The folder of a command that ran outside the repository. Sharing must know of that, and the command seldom tells. */
    private @Nullable String folderElsewhere(ToolUse use) {
        if (use.command() == null || use.folder().isEmpty()) {
            return null;
        }
        String folder = ShellWords.folderOf(use.command(), use.folder());
        return places.relation(folder, Instant.EPOCH) == Places.Relation.INSIDE ? null : places.absolute(folder);
    }

    private @Nullable String firstLine(String error) {
        List<String> lines = text(cut(error, ERROR_HEAD))
                .replace("<tool_use_error>", "")
                .replace("</tool_use_error>", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .limit(2)
                .toList();
        // A shell's "Exit code 1" is only a heading.
        return lines.isEmpty()
                ? null
                : cut(
                        lines.getFirst().matches("Exit code \\d+") ? String.join(": ", lines) : lines.getFirst(),
                        Fact.SHORT_TEXT);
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
