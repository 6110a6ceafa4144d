package rekal.capture.ledger;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import rekal.capture.session.Hashes;
import rekal.capture.text.Resources;

/**
 * A format of the ledger, and the way to it from each earlier one.
 *
 * @param tables the SQL that makes the tables of a new ledger
 * @param views the SQL that makes the views
 * @param viewsHash of the views as DuckDB spells them, by which an opening ledger tells cheaply that they are these
 * @param migrations the SQL that leads from format 1 to 2, from 2 to 3, and so on. It must change no sealed row
 */
record Schema(String tables, String views, long viewsHash, List<String> migrations) {
    static final Schema CURRENT = new Schema(
            Resources.text(Schema.class, "schema.sql"),
            Resources.text(Schema.class, "views.sql"),
            -8801953039944409167L,
            List.of(Resources.text(Schema.class, "format-2.sql"), Resources.text(Schema.class, "format-3.sql")));

    /** The views of earlier versions, which a ledger keeps until it is next written. */
    static final Set<Long> EARLIER_VIEWS_HASHES = Set.of(8615827525406065642L, -6274484930289788793L);

    private static final String CREATE_VIEW = "CREATE VIEW ";
    private static final Pattern CREATED = Pattern.compile("CREATE (?:TABLE|VIEW) (\\w+)");

    int format() {
        return migrations.size() + 1;
    }

    /** The SQL that leads from an earlier format to this one. */
    List<String> migrationsFrom(long format) {
        return migrations.subList(Math.clamp(format - 1, 0, migrations.size()), migrations.size());
    }

    /** The names of the tables and views that an earlier format lacks. */
    List<String> namesAddedAfter(long format) {
        return CREATED.matcher(String.join("\n", migrationsFrom(format)))
                .results()
                .map(statement -> statement.group(1))
                .toList();
    }

    /** A ledger in memory, with the current tables and views. */
    static Ledger blankLedger() {
        Ledger ledger = Ledger.asItIs(Path.of(":memory:"), false);
        ledger.execute(CURRENT.tables() + CURRENT.views());
        return ledger;
    }

    /** A ledger's stored views by name, as this DuckDB spells their definitions. */
    static Map<String, String> viewsOf(Ledger ledger) {
        Map<String, String> views = new TreeMap<>();
        ledger.forEach(
                "SELECT view_name, sql FROM duckdb_views() WHERE database_name = ? AND schema_name = 'main'",
                row -> views.put(row.text(1), row.text(2)),
                Ledger.NAME);
        return views;
    }

    /** The hash of what a ledger has under the names of these views. Any other view is its owner's business. */
    long viewsHashOf(Ledger ledger) {
        Map<String, String> found = viewsOf(ledger);
        found.keySet().removeIf(name -> !views.contains(CREATE_VIEW + name + " "));
        return Hashes.text(found.toString());
    }

    /** The SQL that puts these views in the place of any others. Temporary ones hide the stored ones, and write nothing. */
    String replacingViews(boolean temporary) {
        return views.replace(CREATE_VIEW, temporary ? "CREATE OR REPLACE TEMP VIEW " : "CREATE OR REPLACE VIEW ");
    }
}
