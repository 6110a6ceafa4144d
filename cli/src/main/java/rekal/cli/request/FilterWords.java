package rekal.cli.request;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.session.Role;
import rekal.engine.agents.KnownAgents;
import rekal.engine.search.GivenPath;
import rekal.index.link.CodeStatus;
import rekal.search.Filters;

/** A search's filters as a user gave them: as options of a command, or in the page. */
public final class FilterWords {
    @Option(
            names = "--file",
            paramLabel = "PATH|GLOB",
            description = "Sessions that changed this file, or one in this folder.")
    @Nullable
    String file;

    @Option(names = "--commit", paramLabel = "REV", description = "Sessions that made this commit.")
    @Nullable
    String commit;

    @Option(
            names = "--author",
            paramLabel = "EMAIL",
            description = "Sessions of this author; a part of the address will do, or a name.")
    @Nullable
    String author;

    @Option(names = "--actor", paramLabel = "ACTOR", description = "human, or agent for subagents and headless runs.")
    @Nullable
    String actor;

    @Option(
            names = "--source",
            paramLabel = "AGENT",
            completionCandidates = SourceNames.class,
            description = "${COMPLETION-CANDIDATES}.")
    @Nullable
    String source;

    @Option(names = "--branch", paramLabel = "BRANCH", description = "Sessions that worked on this branch.")
    @Nullable
    String branch;

    @Option(names = "--role", paramLabel = "ROLE", description = "Only human, assistant, plan or summary turns.")
    @Nullable
    String role;

    @Option(names = "--since", paramLabel = "TIME", description = "Only turns from then on: 2026-03-01, yesterday, 3d.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Only turns up to then; a day counts whole.")
    @Nullable
    String until;

    @Option(
            names = "--state",
            paramLabel = "STATE",
            description = "Sessions whose code is alive, in-progress, reverted, replaced or abandoned.")
    @Nullable
    String state;

    /** By the names of the options, without their dashes. */
    public static FilterWords of(Map<String, String> fields) {
        // A shell drops the spaces around a word, and a field keeps them.
        Map<String, String> words = fields.entrySet().stream()
                .filter(field -> !field.getValue().isBlank())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().strip()));
        FilterWords given = new FilterWords();
        given.file = words.get("file");
        given.commit = words.get("commit");
        given.author = words.get("author");
        given.actor = words.get("actor");
        given.source = words.get("source");
        given.branch = words.get("branch");
        given.role = words.get("role");
        given.since = words.get("since");
        given.until = words.get("until");
        given.state = words.get("state");
        return given;
    }

    /** A path that starts with dots then means the caller's file, whichever repository is asked. */
    public void anchorIn(Environment caller) {
        if (file != null && (file.startsWith("./") || file.startsWith("../"))) {
            file = caller.resolve(file).toString();
        }
    }

    /** {@code asOf} leaves out all that came later. */
    public Filters parse(Repository repository, @Nullable Instant asOf, Supplier<ZoneId> zone) {
        // The zone is loaded only if a time was given, since that is slow in a new process.
        ZonedDateTime now =
                since == null && until == null ? Instant.EPOCH.atZone(ZoneOffset.UTC) : ZonedDateTime.now(zone.get());
        Instant first =
                since == null ? null : Times.parse(since, "--since", now).first();
        Instant last = until == null ? null : Times.parse(until, "--until", now).last();
        if (first != null && last != null && first.isAfter(last)) {
            throw new RekalException("--since '" + since + "' is after --until '" + until + "'. Swap them.");
        }
        return new Filters(
                file == null ? null : GivenPath.fromRoot(repository, file),
                commit == null ? null : new Revisions(repository).requireCommit(commit),
                author,
                actor == null ? null : Choices.oneOf(List.of("human", "agent"), actor, "--actor"),
                source == null ? null : Choices.oneOf(KnownAgents.sources(), source, "--source"),
                branch,
                role == null ? null : Choices.oneOf(Role.values(), role, "--role"),
                first,
                Stream.of(last, asOf)
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                state == null
                        ? null
                        : Choices.oneOf(
                                CodeStatus.State.values(),
                                state.replace('_', '-').replace(' ', '-'),
                                "--state"));
    }

    /** The names that the help lists, looked up only when it is printed. */
    static final class SourceNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return KnownAgents.sources().iterator();
        }
    }
}
