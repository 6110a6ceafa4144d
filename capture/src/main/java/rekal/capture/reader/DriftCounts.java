package rekal.capture.reader;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.Limit;
import rekal.capture.json.Json;
import rekal.capture.json.Projection;
import rekal.capture.reader.KindRule.Finding;

/** Counts the {@link Drift} of one transcript. The counts are kept in its cursor, so they go on when its reading does. */
final class DriftCounts {
    /** Keeps a cursor small, also where every record has a kind of its own. */
    static final int MOST = 12;

    private static final String VERSION = "agentVersion";
    private static final String EDITORS = "editors";
    private static final Pattern VERSION_NUMBER = Pattern.compile("v?\\d{1,8}\\.\\d[\\w.+-]{0,24}");

    private final RecordParser parser;
    private final KindTable table;
    private final Map<Unknown, Drift> counts = new LinkedHashMap<>();

    /** The edit tools that this version has called with lines. Another call of theirs that has none is the model's slip. */
    private final Set<String> editors = new TreeSet<>();

    private String version;

    DriftCounts(RecordParser parser, Json cursor) {
        this.parser = parser;
        table = KindTable.of(parser);
        version = cursor.text(VERSION);
        editors.addAll(cursor.get(EDITORS).texts());
        savedIn(cursor).forEach(drift -> counts.put(drift.unknown(), drift));
    }

    /** The parser's fields, and those that tell kinds and the version. */
    Projection fields() {
        return parser.fields().with(table.paths());
    }

    /** For a record that has all of its fields. */
    void count(Json record) {
        check(List.of(record)).forEach(this::add);
    }

    /** {@code records} have only the {@link #fields}. {@code whole} gives them with all, and is asked only if something is unknown. */
    void count(List<Json> records, Supplier<List<Json>> whole) {
        List<Finding> findings = check(records);
        if (findings.isEmpty()) {
            return;
        }
        if (!findings.stream().allMatch(finding -> isKnownToMatter(finding.unknown()))) {
            try {
                findings = check(whole.get());
            } catch (Limit.Exceeded _) {
                // Too large to be read whole, so it is judged by the fields that were.
            }
        }
        findings.forEach(this::add);
    }

    private boolean isKnownToMatter(Unknown unknown) {
        Drift drift = counts.get(unknown);
        return drift != null && drift.matters();
    }

    private List<Finding> check(List<Json> records) {
        List<Finding> findings = new ArrayList<>();
        for (Json record : records) {
            noteVersion(table.versionIn(record));
            table.check(record, findings::add, this::noteEditor);
        }
        return findings;
    }

    private void noteVersion(String named) {
        if (named.isEmpty()
                || named.equals(version)
                || !VERSION_NUMBER.matcher(named).matches()) {
            return;
        }
        if (version.isEmpty()) {
            // The first records of a transcript may come before any that names the version.
            counts.replaceAll((unknown, drift) ->
                    new Drift(drift.table(), unknown, drift.count(), drift.matters(), named, drift.shape()));
        }
        version = named;
        editors.clear();
    }

    private void noteEditor(String tool) {
        if (editors.size() < MOST && editors.add(tool)) {
            counts.values()
                    .removeIf(drift -> isSlip(drift.unknown()) && drift.version().equals(version));
        }
    }

    private boolean isSlip(Unknown unknown) {
        return unknown.reason() == Unknown.Reason.EDIT && editors.contains(unknown.name());
    }

    private void add(Finding finding) {
        Unknown unknown = finding.unknown();
        if (isSlip(unknown)) {
            return;
        }
        Drift before = counts.get(unknown);
        boolean matters = isKnownToMatter(unknown) || finding.matters();
        if (before == null && !makesRoom(matters)) {
            return;
        }
        Map<String, String> shape =
                before != null && before.matters() == matters ? before.shape() : Shapes.of(finding.value());
        long count = before == null ? 1 : before.count() + 1;
        counts.put(unknown, new Drift(table.name(), unknown, count, matters, version, shape));
    }

    /** What matters takes the place of something that does not. */
    private boolean makesRoom(boolean matters) {
        if (counts.size() >= MOST && matters) {
            counts.values().stream()
                    .filter(drift -> !drift.matters())
                    .findFirst()
                    .ifPresent(drift -> counts.remove(drift.unknown()));
        }
        return counts.size() < MOST;
    }

    /** The position with these counts in its cursor. */
    Position savedIn(Position position) {
        Map<String, Json> fields = position.cursor().fields();
        if (!version.isEmpty()) {
            fields.put(VERSION, new Json(version));
        }
        if (!editors.isEmpty()) {
            fields.put(EDITORS, new Json(List.copyOf(editors)));
        }
        if (!counts.isEmpty()) {
            fields.put(
                    Position.DRIFT,
                    new Json(counts.values().stream().map(DriftCounts::saved).toList()));
        }
        return position.withCursor(new Json(fields));
    }

    private static Json saved(Drift drift) {
        Unknown unknown = drift.unknown();
        Map<String, Json> fields = new LinkedHashMap<>();
        fields.put("table", new Json(drift.table()));
        fields.put("reason", new Json(unknown.reason().name()));
        fields.put("place", new Json(unknown.place()));
        fields.put("name", new Json(unknown.name()));
        fields.put("missing", new Json(unknown.missing()));
        fields.put("count", new Json(drift.count()));
        fields.put("matters", new Json(drift.matters()));
        fields.put("version", new Json(drift.version()));
        fields.put("shape", new Json(drift.shape()));
        return new Json(fields);
    }

    /** The counts in a cursor, less those of what their tables have learnt since. */
    static List<Drift> savedIn(Json cursor) {
        return cursor.get(Position.DRIFT).items().stream()
                .flatMap(saved -> Stream.of(Unknown.Reason.values())
                        .filter(reason -> reason.name().equals(saved.text("reason")))
                        .map(reason -> restored(reason, saved)))
                .filter(drift -> KindTable.named(drift.table()).lacks(drift.unknown()))
                .toList();
    }

    private static Drift restored(Unknown.Reason reason, Json saved) {
        Map<String, String> shape = new LinkedHashMap<>();
        saved.get("shape").fields().forEach((path, type) -> shape.put(path, type.text()));
        return new Drift(
                saved.text("table"),
                new Unknown(reason, saved.text("place"), saved.text("name"), saved.text("missing")),
                saved.number("count"),
                saved.get("matters").isTrue(),
                saved.text("version"),
                shape);
    }
}
