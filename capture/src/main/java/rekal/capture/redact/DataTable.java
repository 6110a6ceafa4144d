package rekal.capture.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.text.Resources;

/** The tables that say what a secret is: files beside this class, with a tab between columns and {@code #} before a comment. */
final class DataTable {
    private static final List<List<String>> NAMES = rows("secret-names.tsv");

    private DataTable() {}

    static List<List<String>> rows(String file) {
        List<List<String>> rows = new ArrayList<>();
        for (String line : Resources.text(DataTable.class, file).split("\n")) {
            if (!line.startsWith("#")) {
                rows.add(List.of(line.split("\t")));
            }
        }
        return rows;
    }

    /** The words of {@code secret-names.tsv} that have one use. */
    static List<String> words(String use) {
        List<String> words = new ArrayList<>();
        for (List<String> row : NAMES) {
            if (row.getFirst().equals(use)) {
                Stream.of(row.get(2).split(",")).map(String::strip).forEach(words::add);
            }
        }
        return words;
    }
}
