package rekal.engine.why;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.session.Titles;
import rekal.search.SearchRequest;
import rekal.search.why.BlameRequest;
import rekal.search.why.Declarations;
import rekal.search.why.WhyRequest;

/** Reads what {@code rekal why} is given. A file goes before a commit of the same name, and a commit before a symbol. */
final class TargetParser {
    /** {@code FILE:12}, {@code FILE:12-20}, {@code FILE:12,20}, a compiler's {@code FILE:12:5}, or a code host's {@code FILE#L12-L20}. */
    private static final Pattern PLACE = Pattern.compile("(.+?)(?::|#L)(\\d{1,9})(?:[-,]L?(\\d{1,9})|:\\d*:?)?");
    /** {@code name}, {@code name()}, {@code Type.name}, {@code Type::name}, {@code Type#name} or {@code FILE:name}. */
    private static final Pattern SYMBOL =
            Pattern.compile("(?:(.+?)(?:::?|[.#]))??([\\p{L}_$][\\p{L}\\p{N}_$]*)(?:\\(\\))?");

    private static final int MOST_CHOICES = 15;

    private final Repository repository;
    private final SourceFiles files;

    private TargetParser(Repository repository, @Nullable String at, @Nullable String contents) {
        this.repository = repository;
        files = new SourceFiles(repository, at, contents);
    }

    static WhyTarget parse(Repository repository, WhyRequest request, @Nullable String contents) {
        SearchRequest.requireWithinLimit(request.target());
        return of(repository, request.at(), contents).parse(request.target());
    }

    /** Some lines of a file, whose name is taken as it stands. */
    static WhyTarget.Lines parse(Repository repository, BlameRequest request) {
        TargetParser parser = of(repository, request.at(), request.contents());
        String path = parser.files
                .find(request.path())
                .or(() -> parser.onlyFileCalled(request.path()))
                .orElseThrow(() -> parser.noFile(request.path()));
        return parser.linesOf(
                path, request.first(), request.last(), count -> "Give some of those, such as -L 1," + count + ".");
    }

    private static TargetParser of(Repository repository, @Nullable String at, @Nullable String contents) {
        if (at != null && contents != null) {
            throw new RekalException("give --at or --contents, not both.");
        }
        return new TargetParser(repository, at == null ? null : new Revisions(repository).requireCommit(at), contents);
    }

    private RekalException noFile(String name) {
        String where = files.at() == null ? "here." : "at that commit.";
        return Files.isDirectory(repository.environment().resolve(name))
                ? unknown(name)
                : new RekalException("there is no file '" + name + "' " + where);
    }

    private WhyTarget parse(String text) {
        Matcher place = PLACE.matcher(text);
        String name = place.matches() ? place.group(1) : text;
        Function<String, WhyTarget> asked = path -> place.matches()
                ? linesOf(
                        path,
                        Integer.parseInt(place.group(2)),
                        Integer.parseInt(requireNonNullElse(place.group(3), place.group(2))))
                : linesOf(path, 1, Integer.MAX_VALUE);
        Optional<WhyTarget> file = files.find(text)
                .<WhyTarget>map(path -> linesOf(path, 1, Integer.MAX_VALUE))
                .or(() -> place.matches() ? files.find(name).map(asked) : Optional.empty());
        if (files.contents() != null) {
            return file.orElseThrow(() -> noFile(name));
        }
        return file.or(() -> commits(text))
                .or(() -> onlyFileCalled(name).map(asked))
                .or(() -> symbol(text))
                .or(() -> place.matches() ? Optional.empty() : removed(text))
                .orElseThrow(() -> unknown(name));
    }

    private RekalException unknown(String name) {
        if (Files.isDirectory(repository.environment().resolve(name))) {
            return new RekalException(
                    name + " is a folder. 'rekal search --file " + name + "' lists the sessions that changed it.");
        }
        return new RekalException(
                "'" + name + "' is neither a file nor a commit " + (files.at() == null ? "here" : "at that commit")
                        + ", and no function, type or constant has that name. To ask in words, use 'rekal search'.\n"
                        + String.format(
                                Locale.ROOT,
                                "A name or a whole file that was removed is looked for in the last %,d commits.",
                                Removals.MOST_COMMITS));
    }

    private Optional<WhyTarget> commits(String text) {
        History history = new History(repository);
        String commit = repository.resolve(List.of(text)).get(text);
        Optional<List<String>> range = commit == null && text.contains("..") ? history.range(text) : Optional.empty();
        Optional<WhyTarget> found = commit != null
                ? Optional.of(new WhyTarget.Commits(commit, history.withMerged(commit)))
                : range.map(commits -> new WhyTarget.Commits(null, commits));
        if (found.isPresent() && files.at() != null) {
            throw new RekalException("--at goes with a file or a name, and '" + text + "' is a commit.");
        }
        return found;
    }

    private Optional<String> onlyFileCalled(String name) {
        List<String> paths = files.endingIn(name);
        if (paths.size() > 1) {
            throw choices(paths.size() + " files are called " + name, paths);
        }
        return paths.stream().findFirst();
    }

    private Optional<WhyTarget> symbol(String text) {
        Matcher symbol = SYMBOL.matcher(text);
        if (!symbol.matches()) {
            return Optional.empty();
        }
        String name = symbol.group(2);
        String owner = symbol.group(1);
        Optional<String> file = fileCalled(owner);
        List<SourceFiles.Match> uses = files.withWord(name, file.orElse(null));
        List<SourceFiles.Match> declared = uses.stream()
                .filter(use -> Declarations.declares(use.text(), name))
                .toList();
        List<SourceFiles.Match> found = (declared.isEmpty()
                        ? uses.stream().filter(use -> Declarations.assigns(use.text(), name))
                        : declared.stream())
                .filter(use -> owner == null || file.isPresent() || belongsTo(files, use, owner))
                .toList();
        if (found.size() > 1) {
            throw choices(
                    name + " is declared in " + found.size() + " places",
                    found.stream()
                            .map(each -> each.path() + ":" + each.number() + "  "
                                    + Titles.cut(each.text().strip(), 100))
                            .toList());
        }
        return found.stream().findFirst().map(only -> {
            List<String> lines = files.lines(only.path());
            return new WhyTarget.Lines(
                    files.at(),
                    only.path(),
                    lines,
                    only.number(),
                    Declarations.endOf(lines, only.number() - 1) + 1,
                    name);
        });
    }

    /** A file or a name that is gone. While HEAD has it, any removal in the history is that of something else. */
    private Optional<WhyTarget> removed(String text) {
        Optional<String> tip = Optional.ofNullable(files.at()).or(repository::headCommit);
        if (tip.isEmpty() || Files.isDirectory(repository.environment().resolve(text))) {
            return Optional.empty();
        }
        if (files.at() == null) {
            TargetParser atHead = new TargetParser(repository, tip.get(), null);
            if (atHead.files.find(text).isPresent() || atHead.symbol(text).isPresent()) {
                throw new RekalException(
                        "'" + text + "' is gone from the work tree, but HEAD still has it. Add --at HEAD.");
            }
        }
        Removals removals = new Removals(repository, tip.get());
        return removals.deletionOf(text).flatMap(removals::ofFile).or(() -> removedSymbol(text, removals));
    }

    private Optional<WhyTarget> removedSymbol(String text, Removals removals) {
        Matcher symbol = SYMBOL.matcher(text);
        if (!symbol.matches()) {
            return Optional.empty();
        }
        String owner = symbol.group(1);
        Optional<String> file = fileCalled(owner);
        return removals.ofName(
                symbol.group(2),
                file.orElse(null),
                (then, declaration) -> owner == null
                        || file.isPresent()
                        || ("/" + declaration.path()).endsWith("/" + owner)
                        || belongsTo(then, declaration, owner));
    }

    private Optional<String> fileCalled(@Nullable String name) {
        return name == null ? Optional.empty() : files.find(name).or(() -> onlyFileCalled(name));
    }

    /** Whether a declaration names its owner, stands in it, or lies in a file or folder that is called so. */
    private static boolean belongsTo(SourceFiles files, SourceFiles.Match declaration, String owner) {
        Pattern word = Pattern.compile("(?<!\\w)" + Pattern.quote(owner.replaceFirst(".*[.:]", "")) + "(?!\\w)");
        return word.matcher(declaration.path() + " " + declaration.text()).find()
                || Declarations.ownerOf(files.lines(declaration.path()), declaration.number() - 1)
                        .filter(name -> word.matcher(name).matches())
                        .isPresent();
    }

    private static RekalException choices(String problem, List<String> choices) {
        return new RekalException(problem + ". Ask about one:"
                + choices.stream()
                        .limit(MOST_CHOICES)
                        .map(choice -> "\n  " + choice)
                        .collect(Collectors.joining())
                + (choices.size() > MOST_CHOICES ? "\n  and " + (choices.size() - MOST_CHOICES) + " more" : ""));
    }

    private WhyTarget.Lines linesOf(String path, int first, int last) {
        return linesOf(path, first, last, count -> "Give one, or a range such as " + path + ":1-" + count + ".");
    }

    private WhyTarget.Lines linesOf(String path, int first, int last, IntFunction<String> advice) {
        List<String> lines = files.lines(path);
        if (first < 1 || first > lines.size() || last < first) {
            throw new RekalException(path + " has lines 1 to " + lines.size() + ". " + advice.apply(lines.size()));
        }
        return new WhyTarget.Lines(files.at(), path, lines, first, Math.min(last, lines.size()), null);
    }
}
