package rekal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fails when a table or a column is added that redacting and forgetting do not know. */
class TableTest {
    private static final String TEXT = "private";

    /** rekal or git makes these, and no one's words get into them. */
    private static final Set<String> IDS = Set.of(
            "id",
            "session_id",
            "checkpoint_id",
            "session_hash",
            "source",
            "native_id",
            "parent_native_id",
            "agent_id",
            "actor_type",
            "role",
            "kind",
            "outcome",
            "printed_hash",
            "git_sha",
            "change_type",
            "remains");

    /** Names of people, branches, tools, models and committed files. They may hold a secret, but are no part of what was said. */
    private static final Set<String> NAMES =
            Set.of("user_email", "branch", "git_branch", "tool", "model", "file_path", "renamed_from", "renamed_to");

    @Test
    void everyTableOfTheSchemaIsKnown() {
        // A reader's cursor is the one other place with text, and Erasure changes it by itself.
        List<String> unsealed = List.of("ledger_info", "batches", "checkpoint_state");

        assertThat(Pattern.compile("(?i)CREATE TABLE (\\w+)")
                        .matcher(Schema.CURRENT.tables())
                        .results()
                        .map(table -> table.group(1)))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                unsealed.stream(), Stream.of(Table.values()).map(Table::label))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void aForgottenTurnLeavesNoTextInAnyRowThatCameFromIt(Table table) {
        List<LedgerRow> rows = Stream.of(table, Table.TURN_RECORDS, Table.CALL_RECORDS, Table.NOTE_SOURCES)
                .map(TableTest::filled)
                .toList();

        List<LedgerRow> remains = DerivedRows.forget(rows, _ -> true);
        NoteErasure notes = new NoteErasure();
        IntStream.range(0, rows.size()).forEach(at -> notes.add(rows.get(at), remains.get(at)));
        LedgerRow left = notes.remains().apply(remains.getFirst());
        LedgerRow redacted = rows.getFirst().mapWords(_ -> "");

        for (Table.Column column : table.columns()) {
            if (!IDS.contains(column.name())) {
                assertThat(redacted.get(column.name())).as(column.name()).isNotEqualTo(TEXT);
            }
            if (!IDS.contains(column.name()) && !NAMES.contains(column.name())) {
                assertThat(left.get(column.name())).as(column.name()).isNotEqualTo(TEXT);
                // A note keeps the numbers of those that it replaces, which are ids.
                assertThat(left.get(column.name()) instanceof long[]
                                && !column.name().equals("replaces"))
                        .as(column.name())
                        .isFalse();
            }
        }
    }

    private static LedgerRow filled(Table table) {
        return LedgerRow.of(
                table,
                table.columns().stream()
                        .map(column -> switch (column.type()) {
                            case VARCHAR -> TEXT;
                            case LIST -> new long[] {1};
                            case INTEGER, BIGINT -> 1;
                            case UUID -> new UUID(1, 1);
                            case TIMESTAMP, BOOLEAN -> null;
                        })
                        .toArray());
    }
}
