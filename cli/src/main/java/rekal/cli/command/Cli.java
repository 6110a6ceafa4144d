package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import rekal.capture.RekalException;
import rekal.cli.output.Console;

/** From an invocation to an exit code. */
public final class Cli {
    private static final Map<String, Supplier<Action>> COMMANDS = commands();

    /** What other tools call a command. */
    private static final Map<String, String> OTHER_NAMES = Map.of(
            "annotate",
            "blame",
            "explain",
            "why",
            "find",
            "search",
            "grep",
            "search",
            "ask",
            "search",
            "pull",
            "sync",
            "fetch",
            "sync",
            "summary",
            "digest",
            "history",
            "log",
            "setup",
            "init");

    /** Quick commands that are whole without an argument. */
    private static final Set<String> WHOLE_WHEN_BARE =
            Set.of("check", "checkpoint", "freeze", "mcp", "lsp", "status", "sync", "version");

    /** Commands that quote no conversation and no file. */
    private static final Set<String> IN_OWN_WORDS =
            Set.of("init", "status", "freeze", "thaw", "verify", "sync", "index", "model", "clean");

    @Command(
            name = "rekal",
            synopsisSubcommandLabel = "COMMAND",
            customSynopsis = "rekal [-C DIR] COMMAND [OPTIONS]",
            commandListHeading = "%nCommands:%n",
            description =
                    "Keeps your coding agents' conversations at every commit, and finds why the code is as it is.",
            footer = {
                "  rekal demo",
                "  rekal init",
                "  rekal search why not a fixed retry delay",
                "",
                "'rekal COMMAND --help' tells more. Exit codes: 0 done or found, 1 nothing found, 2 wrong usage or an error."
            })
    private static final class Root extends Action {
        @Override
        int run(Invocation invocation, Console console) {
            console.print(
                    everything().getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing());
            return DONE;
        }
    }

    private Cli() {}

    private static Map<String, Supplier<Action>> commands() {
        Map<String, Supplier<Action>> commands = new LinkedHashMap<>();
        commands.put("init", InitCommand::new);
        commands.put("demo", DemoCommand::new);
        commands.put("search", SearchCommand::new);
        commands.put("why", WhyCommand::new);
        commands.put("blame", BlameCommand::new);
        commands.put("check", CheckCommand::new);
        commands.put("show", ShowCommand::new);
        commands.put("digest", DigestCommand::new);
        commands.put("notes", NotesCommand::new);
        commands.put("resume", ResumeCommand::new);
        commands.put("log", LogCommand::new);
        commands.put("query", QueryCommand::new);
        commands.put("report", ReportCommand::new);
        commands.put("ui", UiCommand::new);
        commands.put("mcp", McpCommand::new);
        commands.put("lsp", LspCommand::new);
        commands.put(HookCommand.NAME, HookCommand::new);
        commands.put("checkpoint", CheckpointCommand::new);
        commands.put("watch", WatchCommand::new);
        commands.put("import", ImportCommand::new);
        commands.put("freeze", FreezeCommand::new);
        commands.put("thaw", ThawCommand::new);
        commands.put("diff", DiffCommand::new);
        commands.put("verify", VerifyCommand::new);
        commands.put("forget", ForgetCommand::new);
        commands.put("push", PushCommand::new);
        commands.put("sync", SyncCommand::new);
        commands.put("export", ExportCommand::new);
        commands.put("index", IndexCommand::new);
        commands.put("status", StatusCommand::new);
        commands.put("model", ModelCommand::new);
        commands.put("stop", StopCommand::new);
        commands.put("clean", CleanCommand::new);
        commands.put("completion", CompletionCommand::new);
        commands.put("version", VersionCommand::new);

        return commands;
    }

    /** Every command with its options. */
    public static CommandLine everything() {
        CommandLine root = new CommandLine(new Root());
        COMMANDS.forEach((name, command) -> root.addSubcommand(name, command.get()));
        return root;
    }

    /** Whether the worker may run these arguments for a launcher: commands that should answer at once, and never ask. */
    public static boolean isForwarded(List<String> arguments, boolean hasInput) {
        return !arguments.isEmpty()
                && Set.of("search", "why", "blame", "check", "show", "digest", "log", "freeze", HookCommand.NAME)
                        .contains(arguments.getFirst())
                // A command that gets no answer in time is run again, and a writer must run once.
                && arguments.stream().noneMatch(argument -> argument.startsWith(NoteWriting.OPTION))
                // The worker cannot read its caller's streams.
                && (hasInput || arguments.stream().noneMatch(argument -> argument.startsWith(Contents.OPTION)));
    }

    public static int run(Invocation given) {
        Invocation invocation = given.relocated();
        int exitCode = runToTheEnd(invocation);
        // To an agent, another exit code of a hook may mean that its tool must not run.
        return invocation.arguments().indexOf(HookCommand.NAME) == 0 ? Action.DONE : exitCode;
    }

    private static int runToTheEnd(Invocation invocation) {
        Console console = new Console(
                invocation.environment(), invocation.in(), invocation.out(), invocation.err(), invocation.pager());
        try {
            return dispatch(invocation, console, invocation.arguments());
        } catch (RekalException failure) {
            console.note(String.valueOf(failure.getMessage()));
            return Action.ERROR;
        } catch (RuntimeException | LinkageError | VirtualMachineError failure) {
            if (invocation.environment().variable("REKAL_DEBUG").isPresent()) {
                failure.printStackTrace(new PrintStream(invocation.err(), true, UTF_8));
            }
            console.note("unexpected failure: "
                    + failure.toString().lines().findFirst().orElse("")
                    + "\nWhat is in the ledger is safe. REKAL_DEBUG=1 shows the details for a bug report.");
            return Action.ERROR;
        } finally {
            console.flush();
        }
    }

    private static int dispatch(Invocation invocation, Console console, List<String> arguments) {
        String name = arguments.isEmpty() ? "help" : arguments.getFirst();
        if (name.equals("-C")) {
            throw new RekalException("-C needs a folder, and then a command.");
        }
        if (!Files.isDirectory(invocation.environment().folder())) {
            throw new RekalException(invocation.environment().folder() + " is not a folder.");
        }
        List<String> rest = arguments.isEmpty() ? arguments : arguments.subList(1, arguments.size());
        if (name.equals("help") || name.equals("--help") || name.equals("-h")) {
            return rest.isEmpty()
                    ? new Root().run(invocation, console)
                    : dispatch(invocation, console, List.of(rest.getFirst(), "--help"));
        }
        Supplier<Action> command = COMMANDS.get(name.equals("--version") || name.equals("-V") ? "version" : name);
        if (command == null) {
            List<String> near = OTHER_NAMES.containsKey(name)
                    ? List.of(OTHER_NAMES.get(name))
                    : new CommandLine.UnmatchedArgumentException(everything(), List.of(name)).getSuggestions();
            throw new RekalException("'" + name + "' is not a command. "
                    + (near.isEmpty() ? "" : "Did you mean '" + near.getFirst() + "'? ") + "See 'rekal --help'.");
        }
        if (IN_OWN_WORDS.contains(name) && !rest.contains("--help") && !rest.contains("-h")) {
            console.printsOwnWordsOnly();
        }
        // Only the command that was named is built: reflecting on all of them takes longer than a search.
        Action action = command.get();
        // Building a parser takes a new process about 40 ms.
        if ((rest.isEmpty() && WHOLE_WHEN_BARE.contains(name)) || action.takeIfPlain(rest)) {
            return action.run(invocation, console);
        }
        CommandLine parser = parser(name, action);
        try {
            // Help shows "--limit N", and "--limit=N" works too.
            parser.setSeparator("=").parseArgs(asWords(rest));
        } catch (ParameterException wrong) {
            boolean dashed = name.equals("search") && wrong instanceof CommandLine.UnmatchedArgumentException;
            throw new RekalException(
                    wrong.getMessage() + "\nSee 'rekal " + name + " --help'."
                            + (rest.contains("-C") ? " -C DIR goes before the command." : "")
                            + (dashed ? " To search for words that start with a dash, put -- before them." : ""),
                    wrong);
        }
        if (action.help) {
            console.print(parser.setSeparator(" ")
                    .setInterpolateVariables(true)
                    .getUsageMessage(CommandLine.Help.Ansi.OFF)
                    .stripTrailing());
            return Action.DONE;
        }
        return action.run(invocation, console);
    }

    /** An argument such as "--force was removed" is text, which a leading space tells the parser. */
    private static String[] asWords(List<String> arguments) {
        return arguments.stream()
                .map(argument -> argument.startsWith("-") && argument.split("=", 2)[0].matches("(?s).*\\s.*")
                        ? " " + argument
                        : argument)
                .toArray(String[]::new);
    }

    static CommandLine parser(String name, Action action) {
        return new CommandLine(action)
                .setCommandName("rekal " + name)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setInterpolateVariables(false);
    }
}
