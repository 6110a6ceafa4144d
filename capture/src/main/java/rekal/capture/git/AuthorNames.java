package rekal.capture.git;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.CacheScope;

/** Finds addresses by their owner's name. Sessions have only an address, so the names are those in git's history. */
public record AuthorNames(Repository repository) {
    private static final int MOST_COMMITS = 20_000;

    /** In lower case. */
    private record Author(String name, String address) {}

    /** One search asks several times, so the authors are kept until a branch moves. */
    private static final class Known implements CacheScope.Cache {
        private Set<String> tips = Set.of();
        private Set<Author> authors = Set.of();

        synchronized Set<Author> in(Repository repository) {
            Set<String> now = new History(repository).tips();
            if (!now.equals(tips)) {
                authors = read(repository, now);
                tips = now;
            }
            return authors;
        }
    }

    /** The addresses, in lower case, of those whose name has a word that starts with each of the given words. */
    public SortedSet<String> named(String name) {
        List<String> wanted = words(name.toLowerCase(Locale.ROOT));
        return all().stream()
                .filter(author -> !wanted.isEmpty()
                        && wanted.stream()
                                .allMatch(start ->
                                        words(author.name()).stream().anyMatch(word -> word.startsWith(start))))
                .map(Author::address)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public boolean anyAddressContains(String part) {
        return all().stream().anyMatch(author -> author.address().contains(part.toLowerCase(Locale.ROOT)));
    }

    private Set<Author> all() {
        return repository.caches().get(Known.class, Known::new).in(repository);
    }

    private static List<String> words(String name) {
        return Stream.of(name.split("[\\s,.-]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    /** Each name and address counts both as it was committed and as the mailmap has it. */
    private static Set<Author> read(Repository repository, Set<String> tips) {
        return repository
                .git()
                .feed(
                        tips.stream().map(tip -> tip + "\n").collect(Collectors.joining()),
                        "rev-list",
                        "--max-count=" + MOST_COMMITS,
                        "--encoding=UTF-8",
                        "--format=%an%x00%ae%n%aN%x00%ae%n%aN%x00%aE",
                        "--stdin")
                .lines()
                .stream()
                .map(line -> line.toLowerCase(Locale.ROOT).split("\0", -1))
                .filter(fields -> fields.length == 2 && !fields[1].isEmpty())
                .map(fields -> new Author(fields[0], fields[1]))
                .collect(Collectors.toSet());
    }
}
