package rekal.engine.agents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.GlobalSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.UserState;
import rekal.capture.text.Resources;

/**
 * Puts rekal into agents' user-level settings, which hold for all repositories, and takes it out again. The entries call one script in
 * the user's state folder. Beside it a list names each file that was written, since the variables that led there may be gone later.
 */
public final class GlobalRegistrar {
    private static final Pattern CALL = Pattern.compile(GlobalSettings.SCRIPT, Pattern.LITERAL);

    private final Environment environment;
    private final Path script;
    private final Path list;

    /** An item of the list. */
    private record Written(String agent, Path file) {}

    /**
     * What taking rekal out did.
     *
     * @param files those that were changed or deleted
     * @param notes what is left to do by hand
     */
    public record Removal(List<String> files, List<String> notes) {}

    public GlobalRegistrar(Environment environment) {
        this.environment = environment;
        script = environment.home().resolve(GlobalSettings.SCRIPT);
        list = new UserState(environment.home()).file("agents");
    }

    /** The agents that can be set up in this way. */
    public List<String> registrable() {
        return Agents.ALL.stream()
                .map(Agent::source)
                .filter(agent -> !entries(agent).isEmpty())
                .toList();
    }

    /** Those that would call rekal if they were started with the caller's variables. */
    public List<String> registered() {
        return Files.exists(script) ? withHooks() : List.of();
    }

    private List<String> withHooks() {
        return registrable().stream()
                .filter(agent -> SettingsFiles.hooksHave(environment.home(), entries(agent), GlobalSettings.SCRIPT))
                .toList();
    }

    /** Changes nothing if one of the agents cannot be set up in this way. */
    public List<Registration> add(List<String> agents) {
        for (String agent : agents) {
            if (entries(agent).isEmpty()) {
                throw new RekalException("--global can set up " + String.join(", ", registrable()) + ", but not "
                        + agent + ". Run 'rekal init --agent " + agent + "' in each repository.");
            }
        }
        SafeFiles.createPrivateFolder(requireNonNull(script.getParent()));
        String launcher = "'" + environment.launcher().orElse("").replace("'", "'\\''") + "'";
        SafeFiles.replace(
                script, Resources.text(GlobalRegistrar.class, "hook.sh").replace("@LAUNCHER@", launcher));
        return agents.stream().map(this::register).toList();
    }

    private Registration register(String agent) {
        List<Written> before = listed();
        // First, so that the list has the files even if this is interrupted.
        keep(Stream.concat(before.stream(), filesOf(agent)).distinct().toList());
        Set<Written> reached = new LinkedHashSet<>(before);
        Set<String> files = new LinkedHashSet<>();
        Set<String> notes = new LinkedHashSet<>();
        for (SettingsEntry entry : entries(agent)) {
            try {
                if (addTo(Path.of(entry.file()), entry)) {
                    files.add(entry.file());
                }
                reached.add(new Written(agent, Path.of(entry.file())));
            } catch (IOException | RekalException cause) {
                notes.add("not all of rekal is in " + entry.file() + ": " + RekalException.reason(cause) + ".");
            }
        }
        keep(List.copyOf(reached));
        return new Registration(agent, List.copyOf(files), List.copyOf(notes));
    }

    /** Returns whether the file has the entry now. */
    private static boolean addTo(Path file, SettingsEntry entry) throws IOException {
        String text = SettingsFiles.read(file);
        if (isUsersServer(entry, text)) {
            throw new IOException("it has a server named " + AgentSettings.NAME + " of your own");
        }
        boolean isNew = !Files.exists(file);
        if (isNew && Files.isSymbolicLink(file)) {
            throw new IOException("it is a link that leads nowhere");
        }
        String added = entry.addTo(text);
        write(file, text, added);
        if (isNew && !added.isEmpty()) {
            // Agents go on to keep accounts and keys in these files.
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        }
        return !(entry instanceof SettingsEntry.Companion);
    }

    /** A plain {@code rekal mcp} is what rekal writes for a team. In these files only the user can have written it. */
    private static boolean isUsersServer(SettingsEntry entry, String text) throws IOException {
        if (!(entry instanceof SettingsEntry.Server || entry instanceof SettingsEntry.TomlTable)) {
            return false;
        }
        String rest = entry.removeFrom(text);
        return !rest.equals(text) && callsIn(rest) == callsIn(text);
    }

    private static long callsIn(String text) {
        return CALL.matcher(text).results().count();
    }

    /** Takes out all that was added, also on another machine that has the same settings. */
    public Removal removeAll() {
        List<Written> listed = listed();
        List<Written> all = Stream.concat(listed.stream(), withHooks().stream().flatMap(this::filesOf))
                .distinct()
                .toList();
        Set<String> files = new LinkedHashSet<>();
        Set<String> notes = new LinkedHashSet<>();
        List<Written> left = new ArrayList<>();
        for (Written written : all) {
            try {
                String text = SettingsFiles.read(written.file());
                String rest = withoutRekal(written, text);
                write(written.file(), text, rest);
                if (!rest.equals(text)) {
                    files.add(written.file().toString());
                }
                if (callsIn(rest) > 0) {
                    throw new IOException("you have changed rekal's part of it");
                }
            } catch (IOException | RekalException cause) {
                if (mayHaveRekal(written.file(), listed.contains(written))) {
                    left.add(written);
                    notes.add(
                            "take rekal out of " + written.file() + " by hand: " + RekalException.reason(cause) + ".");
                }
            }
        }
        keep(left);
        // An entry that is left must go on working, or the agent would complain at every start.
        if (left.isEmpty()) {
            SafeFiles.delete(script);
        }
        return new Removal(List.copyOf(files), List.copyOf(notes));
    }

    /** For a file that could not be changed. Only the skill has no call of the script. */
    private static boolean mayHaveRekal(Path file, boolean wasWritten) {
        try {
            // Any bytes are text in this encoding.
            return Files.isRegularFile(file)
                    && (callsIn(Files.readString(file, ISO_8859_1)) > 0 || (wasWritten && isOfTheSkill(file)));
        } catch (IOException _) {
            return wasWritten;
        }
    }

    /** Entries are matched by their file's name, which is the same in whatever folder. */
    private String withoutRekal(Written written, String text) throws IOException {
        String rest = text;
        for (SettingsEntry entry : entries(written.agent()).reversed()) {
            if (written.file().endsWith(Path.of(entry.file()).getFileName()) && !isUsersServer(entry, rest)) {
                rest = entry.removeFrom(rest);
            }
        }
        return rest;
    }

    /** Of the folders that end up empty, only the skill's goes. An agent may refuse to start without one that a variable names. */
    private static void write(Path file, String before, String text) throws IOException {
        Path folder = requireNonNull(file.getParent());
        Path kept = isOfTheSkill(file) ? folder.getParent() : folder;
        SettingsFiles.write(requireNonNull(kept), file, before, text);
    }

    private static boolean isOfTheSkill(Path file) {
        return requireNonNull(file.getParent()).endsWith(Path.of("skills", AgentSettings.NAME));
    }

    /** None for a name that this build does not know. */
    private List<SettingsEntry> entries(String agent) {
        return Agents.named(agent)
                .map(known -> known.globalSettings(environment))
                .orElse(List.of());
    }

    private Stream<Written> filesOf(String agent) {
        return entries(agent).stream().map(entry -> new Written(agent, Path.of(entry.file())));
    }

    private List<Written> listed() {
        return JsonText.parse(SafeFiles.read(list)).items().stream()
                .map(item -> new Written(item.text("agent"), Path.of(item.text("file"))))
                .filter(written -> written.file().isAbsolute())
                .toList();
    }

    private void keep(List<Written> files) {
        if (files.isEmpty()) {
            SafeFiles.delete(list);
        } else {
            SafeFiles.replace(list, JsonText.write(files) + "\n");
        }
    }
}
