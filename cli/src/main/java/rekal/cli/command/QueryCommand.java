package rekal.cli.command;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.ledger.UserQuery;
import rekal.cli.output.Console;
import rekal.cli.output.Style;
import rekal.cli.output.TextTable;
import rekal.cli.view.JsonTimes;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;

@Command(
        description = {
            "Run one SELECT on the ledger.",
            "The dialect is DuckDB's. A query cannot write, read other files or load extensions."
        },
        footer = {
            "  rekal query 'SHOW TABLES'",
            "  rekal query 'SELECT source, count(*) FROM sessions GROUP BY 1'",
            "  rekal query --json \"FROM tool_calls WHERE outcome = 'refused'\""
        })
final class QueryCommand extends Action {
    @Parameters(paramLabel = "SQL", description = "One SELECT statement.")
    String sql = "";

    @Option(names = "--json", description = "Print one JSON object a row.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        List<String> names = new ArrayList<>();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            // Gathered before any is printed, so that a slow reader of the output holds up no capture.
            view.query(sql, new UserQuery.Results() {
                @Override
                public void columns(List<String> columns) {
                    names.addAll(columns);
                }

                @Override
                public void row(List<@Nullable Object> values) {
                    rows.add(values);
                }
            });
        }
        if (json) {
            for (List<@Nullable Object> row : rows) {
                console.json(object(names, row));
            }
        } else {
            TextTable table = new TextTable().add(names.toArray(String[]::new));
            rows.forEach(row -> table.add(row.stream().map(QueryCommand::cell).toArray(String[]::new)));
            List<String> lines = table.lines();
            lines.set(0, console.styled(Style.BOLD, lines.getFirst()));
            console.page(lines);
        }
        return DONE;
    }

    private static Map<String, @Nullable Object> object(List<String> names, List<@Nullable Object> row) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int column = 0; column < names.size(); column++) {
            object.put(names.get(column), JsonTimes.cell(row.get(column)));
        }
        return object;
    }

    private static String cell(@Nullable Object value) {
        return value == null ? "NULL" : String.valueOf(JsonTimes.cell(value));
    }
}
