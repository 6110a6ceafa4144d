package rekal.engine.notes;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.ledger.NoteCall;
import rekal.capture.ledger.StoredNote;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;
import rekal.capture.text.Terminal;

/** Keeps the notes of a reply that their sources support. No model takes part. */
public final class ReplyCheck {
    static final int LONGEST_TEXT = 450;

    /** More notes than this are a flood. */
    private static final int MOST_NOTES = 150;

    private static final int MOST_CITES = 12;
    private static final Pattern PLACE = Pattern.compile("(.+):(\\d{1,9})(?: ?[-–] ?(\\d{1,9}))?");
    private static final Pattern NUMBER = Pattern.compile("\\[?n?(\\d{1,9})(?:\\.0)?]?");

    /**
     * What is left of a reply.
     *
     * @param call empty if the reply is of no use, so that the work is still due
     * @param faults why each dropped note was dropped
     */
    public record Verdict(Optional<NoteCall> call, List<String> faults) {}

    /** A note is dropped. The message says why. */
    private static final class Fault extends Exception {
        Fault(String reason) {
            super(reason, null, false, false);
        }
    }

    /** Some lines of one file of one commit. */
    private record Place(String commit, String path, List<NoteTask.Line> lines) {
        StoredNote.Anchor anchor() {
            List<NoteTask.Line> added =
                    lines.stream().filter(NoteTask.Line::isAdded).toList();
            long[] hashes = added.stream()
                    .flatMapToLong(line -> Arrays.stream(line.hashes()))
                    .toArray();
            return new StoredNote.Anchor(
                    path, added.getFirst().number(), added.getLast().number(), hashes);
        }
    }

    private final NoteTask task;
    private final Redactor redactor;
    private final String writer;
    private final UUID call = UUID.randomUUID();

    /** {@code writer} names who wrote the reply. */
    public ReplyCheck(NoteTask task, Redactor redactor, String writer) {
        this.task = task;
        this.redactor = redactor;
        this.writer = writer;
    }

    /** A reply is of use if it has a sound note, or says that there is nothing to note. */
    public Verdict of(String reply) {
        Map<String, StoredNote> notes = new LinkedHashMap<>();
        List<String> faults = new ArrayList<>();
        for (Json object : ReplyObjects.in(reply)) {
            try {
                StoredNote note = noteOf(object);
                require(notes.size() < MOST_NOTES, "the reply has more than " + MOST_NOTES + " notes");
                notes.putIfAbsent(note.text().toLowerCase(Locale.ROOT), note);
            } catch (Fault fault) {
                faults.add(String.valueOf(fault.getMessage()));
            }
        }
        if (notes.isEmpty() && !(faults.isEmpty() && ReplyObjects.saysThereIsNothing(reply))) {
            return new Verdict(Optional.empty(), faults);
        }
        Set<UUID> earlier = task.earlier().stream().map(StoredNote::call).collect(Collectors.toSet());
        return new Verdict(
                Optional.of(new NoteCall(
                        call,
                        task.session().id(),
                        writer,
                        Instant.now(),
                        task.basis(),
                        task.turns(),
                        earlier,
                        task.commits(),
                        List.copyOf(notes.values()),
                        faults.size())),
                faults);
    }

    private StoredNote noteOf(Json object) throws Fault {
        require(object.isObject(), "it is not valid JSON");
        StoredNote.Kind kind =
                StoredNote.Kind.of(object.text("kind").strip()).orElseThrow(() -> new Fault("it is of no known kind"));
        String text = Titles.oneLine(object.text("text"));
        require(text.codePoints().anyMatch(Character::isLetter), "it has no text");
        require(text.length() <= LONGEST_TEXT, "it is longer than " + LONGEST_TEXT + " characters");
        require(
                text.equals(Terminal.safe(text)) && text.equals(redactor.redact(text)),
                "it holds a secret or a control character");
        List<StoredNote.Citation> cites = chosen(object.get("cites"), task.statements(), "statement");
        require(!cites.isEmpty(), "it cites nothing");
        List<Place> places = new ArrayList<>();
        for (Json place : listOf(object.get("lines"))) {
            places.add(placeOf(place.text().strip()));
        }
        List<StoredNote> replaced = chosen(object.get("replaces"), task.earlier(), "earlier note");
        Optional<String> unfounded = new SourceWords(Stream.of(
                                cites.stream().map(StoredNote.Citation::text),
                                places.stream().map(Place::path),
                                places.stream()
                                        .flatMap(place -> place.lines().stream())
                                        .map(NoteTask.Line::text),
                                replaced.stream().map(StoredNote::text))
                        .flatMap(Function.identity()))
                .lacking(text);
        require(unfounded.isEmpty(), "its sources do not have '" + unfounded.orElse("") + "'");
        return new StoredNote(
                Hashes.key(call.toString(), text),
                call,
                task.session().id(),
                kind,
                text,
                Math.clamp(object.number("weight"), 1, StoredNote.HEAVIEST),
                commitOf(places),
                writer,
                false,
                cites.stream().limit(MOST_CITES).toList(),
                places.stream().map(Place::anchor).toList(),
                replaced.stream().map(StoredNote::number).toList());
    }

    private @Nullable String commitOf(List<Place> places) {
        return Stream.concat(places.stream().map(Place::commit), task.commits().reversed().stream())
                .findFirst()
                .orElse(null);
    }

    /** Those of some numbered things that a note names. */
    private static <T> List<T> chosen(Json numbers, List<T> all, String what) throws Fault {
        Set<Integer> chosen = new LinkedHashSet<>();
        for (Json item : listOf(numbers)) {
            Matcher number = NUMBER.matcher(String.valueOf(item.value()).strip());
            int place = number.matches() ? Integer.parseInt(number.group(1)) - 1 : -1;
            require(place >= 0 && place < all.size(), "it names a " + what + " that the prompt does not have");
            chosen.add(place);
        }
        return chosen.stream().map(all::get).toList();
    }

    /** A list of one may be given without its brackets. */
    private static List<Json> listOf(Json value) {
        return value.value() instanceof List<?> || !value.isPresent() ? value.items() : List.of(value);
    }

    private Place placeOf(String given) throws Fault {
        Matcher range = PLACE.matcher(given);
        String label = range.matches() ? range.group(1) : given;
        int first = range.matches() ? Integer.parseInt(range.group(2)) : 0;
        int last = range.matches()
                ? Integer.parseInt(requireNonNullElse(range.group(3), range.group(2)))
                : Integer.MAX_VALUE;
        return task.changes().stream()
                .flatMap(change -> change.files().stream()
                        .filter(file ->
                                file.label().equals(label) || file.path().equals(label))
                        .map(file -> new Place(
                                change.commit(),
                                file.path(),
                                file.lines().stream()
                                        .filter(line -> line.number() >= first && line.number() <= last)
                                        .toList())))
                .filter(place -> place.lines().stream().anyMatch(NoteTask.Line::isAdded))
                .findFirst()
                .orElseThrow(() -> new Fault("its lines are not in the diff"));
    }

    private static void require(boolean holds, String otherwise) throws Fault {
        if (!holds) {
            throw new Fault(otherwise);
        }
    }
}
