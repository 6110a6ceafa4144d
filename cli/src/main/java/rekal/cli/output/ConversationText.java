package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.CallDetail;
import rekal.capture.ledger.StoredCall;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Ulid;
import rekal.capture.session.Outcome;
import rekal.engine.show.Conversation;
import rekal.index.link.CodeStatus;

/**
 * A session for a person to read.
 *
 * @param focus the turn that was asked for, which is never shortened
 * @param full whether no turn is
 * @param dropped whether its code, if no branch has it, is known to have been dropped
 * @param details of its calls, by their order
 */
public record ConversationText(
        Console console, @Nullable Integer focus, boolean full, boolean dropped, Map<Integer, CallDetail> details) {
    private static final int MAX_TURN = 1500;
    private static final int MAX_LISTED = 6;

    public List<String> lines(Conversation conversation) {
        StoredSession session = conversation.session();
        List<String> lines = new ArrayList<>(header(conversation));
        Map<Integer, List<StoredCall>> calls =
                conversation.calls().stream().collect(Collectors.groupingBy(StoredCall::turn));
        for (StoredTurn turn : conversation.labelledTurns()) {
            lines.add("");
            lines.add(console.styled(
                            Objects.equals(focus, turn.index()) ? Style.MATCH : Style.NAME,
                            "[" + turn.index() + "] " + turn.role().label())
                    + console.styled(
                            Style.DIM,
                            (turn.time() == null ? "" : "  " + console.dateTime(turn.time()))
                                    + (turn.abandoned() ? "  (rewound)" : "")));
            String text = Text.safe(turn.content());
            boolean whole = full || Objects.equals(focus, turn.index()) || text.length() <= MAX_TURN;
            lines.add(
                    whole
                            ? text
                            : Text.cut(text, MAX_TURN) + "\n"
                                    + console.styled(
                                            Style.DIM,
                                            "(the rest: " + console.pasteable().command("rekal", "show ")
                                                    + session.shortId() + " --turn " + turn.index() + ")"));
            calls.getOrDefault(turn.index(), List.of()).forEach(call -> lines.add(call(call)));
        }
        if (session.turnCount() == 0) {
            conversation.calls().forEach(call -> lines.add(call(call)));
        }
        return lines;
    }

    private String call(StoredCall call) {
        CallDetail detail = details.getOrDefault(call.order(), CallDetail.NONE);
        String outcome = switch (requireNonNullElse(detail.outcome(), Outcome.OK)) {
            case OK -> "";
            case ERROR -> " (failed)";
            case REFUSED -> " (refused)";
        };
        String target = Text.safe(call.target()).replace("\n", "\n    ") + (detail.cut() ? "…" : "");
        return console.styled(
                Style.DIM,
                ("  > " + Text.oneLine(call.tool()) + outcome + " " + target).stripTrailing()
                        + detail.errors().stream()
                                .map(error -> "\n    ! " + Text.oneLine(error))
                                .collect(Collectors.joining()));
    }

    private List<String> header(Conversation conversation) {
        StoredSession session = conversation.session();
        List<String> lines = new ArrayList<>();
        lines.add(console.styled(Style.BOLD, Text.oneLine(session.title())));
        lines.add(Text.oneLine(Stream.of(
                        session.shortId(),
                        session.source(),
                        console.date(session.startedAt()),
                        session.author(),
                        session.branch(),
                        Text.count(session.turnCount(), "turn"),
                        Text.count(session.toolCallCount(), "tool call"))
                .filter(Objects::nonNull)
                .collect(Collectors.joining("  "))));
        list("subagent of", session.parentId() == null ? List.of() : List.of(Ulid.shorten(session.parentId())), lines);
        list(
                "commits",
                conversation.footprint().commits().stream()
                        .map(commit -> Text.shortHash(commit.sha()))
                        .toList(),
                lines);
        CodeStatus code = conversation.footprint().code();
        if (code != null) {
            lines.add(SessionText.of(code, () -> dropped));
        }
        list("files", session.files(), lines);
        list(
                "subagents",
                conversation.subagents().stream().map(StoredSession::shortId).toList(),
                lines);
        return lines;
    }

    private void list(String label, List<String> items, List<String> lines) {

        if (!items.isEmpty()) {
            lines.add(console.styled(Style.DIM, label + ": ")
                    + Text.oneLine(Text.listed(items, full ? items.size() : MAX_LISTED)));
        }
    }
}
