package rekal.cli.command;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.capture.ledger.CallDetail;
import rekal.capture.session.Role;
import rekal.capture.text.Shell;
import rekal.cli.output.Console;
import rekal.cli.output.ConversationText;
import rekal.cli.output.Style;
import rekal.cli.output.Text;
import rekal.cli.request.Choices;
import rekal.cli.view.ConversationView;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.show.Conversation;
import rekal.engine.show.ConversationReader;
import rekal.engine.show.ShowRequest;
import rekal.index.link.CodeStatus;

@Command(
        description = {
            "Read a session.",
            "Text shows 40 turns at a time and shortens long ones; JSON has every turn whole, unless --limit says otherwise."
        },
        footer = {
            "  rekal show 01KH2M4Q7B9X",
            "  rekal show 01KH2M4Q7B9X --turn 14",
            "  rekal show 81bc --role human --offset 40 --limit 20",
            "  rekal show 81bc --full"
        })
final class ShowCommand extends Action {
    private static final int PAGE = 40;

    @Parameters(paramLabel = "SESSION", description = "Any unique prefix of its id, or of the agent's own id for it.")
    String session = "";

    @Option(names = "--turn", paramLabel = "N", description = "Show turn N with the turns around it.")
    @Nullable
    Integer turn;

    @Option(
            names = {"-C", "--context"},
            paramLabel = "N",
            description = "With --turn: N turns on each side (default: 2).")
    int context = 2;

    @Option(names = "--offset", paramLabel = "N", description = "Skip the first N turns.")
    int offset;

    @Option(names = "--limit", paramLabel = "N", description = "Show at most N turns.")
    @Nullable
    Integer limit;

    @Option(names = "--role", paramLabel = "ROLE", description = "Only human, assistant, plan or summary turns.")
    @Nullable
    String role;

    @Option(names = "--full", description = "Shorten nothing, and include the tool calls.")
    boolean full;

    @Mixin
    AsOf asOf = new AsOf();

    @Option(names = "--json", description = "Print the session as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        if (turn != null && offset != 0) {
            throw new RekalException("give --turn or --offset, not both.");
        }
        int byDefault = full || json || turn != null ? Integer.MAX_VALUE : PAGE;
        int most = limit == null ? byDefault : atLeast(1, limit, "--limit");
        Optional<Conversation> found;
        boolean dropped;
        Map<Integer, CallDetail> details;
        try (Engine engine = invocation.open()) {
            ShowRequest request = new ShowRequest(
                    session,
                    turn,
                    atLeast(0, context, "--context"),
                    atLeast(0, offset, "--offset"),
                    most,
                    role == null ? null : Choices.oneOf(Role.values(), role, "--role"),
                    full,
                    asOf.resolve(engine, console));
            ReadView view = engine.read(console.progress(), console::note);
            ConversationReader reader = new ConversationReader(view);
            found = reader.show(request);
            details = found.filter(_ -> full)
                    .map(shown -> reader.callDetails(shown.session()))
                    .orElse(Map.of());
            dropped = !json && found.filter(shown -> isDropped(shown, view)).isPresent();
        }
        if (found.isEmpty()) {
            console.note(noSession(session));
            return NOTHING;
        }
        Conversation conversation = found.get();
        if (json) {
            console.json(ConversationView.of(conversation, full, details));
            return DONE;
        }
        if (asOf.point != null
                && (conversation.totalTurns() == 0
                        || (turn != null
                                && role == null
                                && conversation.turns().stream().noneMatch(each -> turn.equals(each.index()))))) {
            console.note((turn == null ? "nothing" : "turn " + turn) + " of this session had "
                    + (turn == null ? "" : "not ") + "been said by then.");
            return NOTHING;
        }
        if (conversation.turns().isEmpty() && (offset > 0 || role != null)) {
            console.note("no turn is left to show, of " + conversation.totalTurns()
                    + (role == null ? "." : " with that role."));
            return NOTHING;
        }
        List<String> lines = new ConversationText(console, turn, full, dropped, details).lines(conversation);
        if (conversation.hasMore()) {
            int next = conversation.offset() + conversation.turns().size();
            lines.addAll(List.of(
                    "",
                    console.styled(
                            Style.DIM,
                            Text.count(conversation.totalTurns() - next, "more turn") + ": "
                                    + console.pasteable().command("rekal", "show ")
                                    + conversation.session().shortId() + (role == null ? "" : " --role " + role)
                                    + (asOf.point == null ? "" : " --as-of " + Text.oneLine(Shell.quoted(asOf.point)))
                                    + " --offset " + next)));
        }
        console.page(lines);
        return DONE;
    }

    static String noSession(String name) {
        return "no session's id starts with '" + name + "'. 'rekal search' lists the newest.";
    }

    private static boolean isDropped(Conversation conversation, ReadView view) {
        CodeStatus code = conversation.footprint().code();
        return code != null
                && code.state() == CodeStatus.State.ABANDONED
                && new ConversationReader(view).isInThisClone(conversation.session());
    }
}
