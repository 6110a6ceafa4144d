package rekal.agents.cline;

import org.jspecify.annotations.Nullable;
import rekal.agents.events.SessionTracker;
import rekal.agents.events.TextCounts;
import rekal.capture.json.Json;

/** Tells a task's tokens: its total in the list of tasks, or else those of each response. It never tells both, even in different readings. */
final class TaskUsage {
    private enum Source {
        UNDECIDED,
        TOTAL,
        RESPONSES
    }

    private final SessionTracker tracker;
    private final Json listed;
    private final TextCounts responses = new TextCounts(Json.ABSENT);
    private Source source;
    private Json lastModelInfo = Json.ABSENT;

    TaskUsage(SessionTracker tracker, Json listed, Json state) {
        this.tracker = tracker;
        this.listed = listed;
        if (state.text().equals(Source.RESPONSES.name())) {
            source = Source.RESPONSES;
        } else if (state.text().equals(Source.TOTAL.name())
                || listed.number("tokensIn") + listed.number("tokensOut") > 0) {
            source = Source.TOTAL;
        } else {
            source = Source.UNDECIDED;
        }
    }

    String state() {
        return source.name();
    }

    /** Cline fills {@code prompt} from the same count as the total's {@code tokensIn}, which leaves out the cached tokens. */
    void response(Json message) {
        lastModelInfo = message.get("modelInfo").isObject() ? message.get("modelInfo") : lastModelInfo;
        Json tokens = message.get("metrics").get("tokens");
        if (source != Source.TOTAL && tokens.isObject()) {
            source = Source.RESPONSES;
            tracker.usage(
                    responses.add(Long.toString(message.number("ts")), tokens.toString()),
                    model(),
                    tokens.number("prompt"),
                    tokens.number("completion"),
                    tokens.number("cached"),
                    0);
        }
    }

    void total() {
        if (source != Source.RESPONSES) {
            tracker.usage(
                    "total",
                    listed.get("modelId").isText() ? listed.textOrNull("modelId") : model(),
                    listed.number("tokensIn"),
                    listed.number("tokensOut"),
                    listed.number("cacheReads"),
                    listed.number("cacheWrites"));
        }
    }

    private @Nullable String model() {
        return (lastModelInfo.isPresent() ? lastModelInfo : listed).textOrNull("modelId");
    }
}
