package rekal.cli.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.CallDetail;
import rekal.capture.ledger.StoredCall;
import rekal.engine.show.Conversation;

/** The JSON of {@code show}. */
public record ConversationView(
        String sessionId,
        SessionView session,
        int totalTurns,
        boolean hasMore,
        List<TurnView> turns,
        List<Subagent> subagents,
        Optional<List<Call>> toolCalls) {
    record Subagent(String sessionId, String title) {}

    record Call(
            int order,
            int turn,
            String tool,
            String target,
            @Nullable String ts,
            @Nullable String outcome,
            boolean cut,
            List<String> errors) {}

    public static ConversationView of(Conversation conversation, boolean withCalls, Map<Integer, CallDetail> details) {
        List<Call> calls = conversation.calls().stream()
                .map(call -> call(call, details.getOrDefault(call.order(), CallDetail.NONE)))
                .toList();
        return new ConversationView(
                conversation.session().id(),
                SessionView.of(conversation.session(), conversation.footprint()),
                conversation.totalTurns(),
                conversation.hasMore(),
                conversation.turns().stream()
                        .map(turn -> TurnView.of(turn, Optional.of(conversation.citedOf(turn))))
                        .toList(),
                conversation.subagents().stream()
                        .map(subagent -> new Subagent(subagent.id(), subagent.title()))
                        .toList(),
                withCalls ? Optional.of(calls) : Optional.empty());
    }

    private static Call call(StoredCall call, CallDetail detail) {
        return new Call(
                call.order(),
                call.turn(),
                call.tool(),
                call.target(),
                JsonTimes.of(call.time()),
                detail.outcome() == null ? null : detail.outcome().label(),
                detail.cut(),
                detail.errors());
    }
}
