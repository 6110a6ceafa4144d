package rekal.capture.reader;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.Selector;
import rekal.capture.json.SelectorTree;
import rekal.capture.text.Resources;

/**
 * The kinds of record, part and tool that one parser reads, and those that it leaves out on purpose. It is the resource with the name of
 * the parser's class and the ending {@code .tsv}, and that name is a line of {@code META-INF/rekal/kind-tables}. A parser that has none
 * counts no drift.
 *
 * <p>Columns are separated by tabs, and lists by spaces. Places are {@link Selector}s, and {@code a|b} is the first of two fields that is
 * there.
 *
 * <table>
 *   <caption>Rows</caption>
 *   <tr><td>{@code version FIELD}<td>where a record names the agent's version
 *   <tr><td>{@code kinds PLACES FIELD}<td>the objects there have their kind in this field. With {@code $*}, their kind is their first key
 *       that starts with {@code $}
 *   <tr><td>{@code tools PLACES NAME ARGUMENTS}<td>the objects there are calls, with these two fields
 *   <tr><td>{@code read NAMES}, {@code left NAMES}<td>the kinds or tools of the row above that are read, or left out. {@code -} is no kind,
 *       and {@code *} ends a prefix
 *   <tr><td>{@code words KEYS}<td>a kind there that is not listed matters only by the text under these keys
 *   <tr><td>{@code sign FIELD}<td>a kind or a tool there that is not listed matters if it has this field, also with no text
 *   <tr><td>{@code edit NAMES FIELDS}<td>tools that are read as edits, from these arguments
 *   <tr><td>{@code patch NAMES FIELD}<td>tools that are read as edits, from the patch in this argument
 *   <tr><td>{@code needs PLACES FIELD}<td>the objects there are read from this field
 *   <tr><td>{@code text PLACES FIELD}<td>the same, for a string that the agent always writes. Its lack matters, also with no other text
 * </table>
 *
 * <p>A count goes as soon as a table lists its kind. So when a parser learns to read one, raise {@code TranscriptReading.READERS_VERSION}:
 * only that brings back what was missed.
 */
final class KindTable {
    private static final KindTable NONE = new KindTable("", "");

    private static final String LIST = "/META-INF/rekal/kind-tables";
    private static final Map<String, KindTable> BY_NAME = load();

    private final String name;
    private final List<Selector> versions = new ArrayList<>();
    private final List<KindRule> rules = new ArrayList<>();
    private final SelectorTree<KindRule> rulesByPlace = new SelectorTree<>();
    private final Set<String> paths = new LinkedHashSet<>();

    private KindTable(String name, String text) {
        this.name = name;
        KindRule.Names names = new KindRule.Names();
        for (String line : text.lines().toList()) {
            if (!line.isBlank() && !line.startsWith("#")) {
                names = add(List.of(line.split("\t")), names);
            }
        }
        for (KindRule rule : rules) {
            paths.addAll(rule.paths());
            rulesByPlace.add(rule.place(), rule);
        }
    }

    /** Returns the names that later rows add to. */
    private KindRule.Names add(List<String> row, KindRule.Names above) {
        List<String> listed = List.of(row.get(1).split(" "));
        KindRule.Names names = List.of("kinds", "tools").contains(row.getFirst()) ? new KindRule.Names() : above;
        Stream<Selector> places = listed.stream().map(Selector::new);
        switch (row.getFirst()) {
            case "version" -> {
                Selector field = new Selector(row.get(1));
                versions.add(field);
                paths.addAll(field.tested());
                paths.add(field.prefix().replaceFirst("\\.$", ""));
            }
            case "kinds" -> places.forEach(place -> rules.add(new KindRule.Kinds(place, field(row, 2), names)));
            case "tools" ->
                places.forEach(place -> rules.add(new KindRule.Tools(place, field(row, 2), field(row, 3), names)));
            case "needs", "text" ->
                places.forEach(place -> rules.add(
                        new KindRule.Needs(place, field(row, 2), row.getFirst().equals("text"))));
            case "read", "left" -> names.add(listed);
            case "sign" -> names.addSign(field(row, 1));
            case "words" -> names.addWordKeys(listed);
            case "edit", "patch" ->
                names.addEditors(
                        listed,
                        Stream.of(row.get(2).split(" "))
                                .map(field -> new KindRule.Argument(
                                        new KindRule.Field(field),
                                        row.getFirst().equals("patch")))
                                .toList());
            default -> throw new IllegalArgumentException("the table of " + name + " has the row " + row);
        }
        return names;
    }

    private static KindRule.Field field(List<String> row, int column) {
        return new KindRule.Field(row.get(column));
    }

    private static Map<String, KindTable> load() {
        if (KindTable.class.getResource(LIST) == null) {
            return Map.of();
        }
        return Resources.text(KindTable.class, LIST)
                .lines()
                .collect(Collectors.toUnmodifiableMap(
                        name -> name,
                        name -> new KindTable(
                                name, Resources.text(KindTable.class, "/" + name.replace('.', '/') + ".tsv"))));
    }

    static KindTable of(RecordParser parser) {
        return named(parser.getClass().getName());
    }

    /** Today's table of this {@link #name}; an empty one if there is none. */
    static KindTable named(String name) {
        return BY_NAME.getOrDefault(name, NONE);
    }

    String name() {
        return name;
    }

    /** The dotted paths of the fields that it looks at. */
    Set<String> paths() {
        return paths;
    }

    /** Empty if the record names none. */
    String versionIn(Json record) {
        for (Selector field : versions) {
            String version = field.first(record).text();
            if (!version.isEmpty()) {
                return version;
            }
        }
        return "";
    }

    /** Passes on what it does not know of a record, and the names of the edits that are in order. */
    void check(Json record, Consumer<KindRule.Finding> unknown, Consumer<String> editor) {
        rulesByPlace.forEach(record, (rule, value) -> rule.check(value, unknown, editor));
    }

    /** Whether it would find again what an earlier reading has found. */
    boolean lacks(Unknown unknown) {
        return rules.stream().anyMatch(rule -> rule.lacks(unknown));
    }
}
