package rekal.dist;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells what rekal never loads, of the jars and of the JDK. */
final class Unused {
    private static final Pattern RESOURCES = Pattern.compile(String.join(
            "|",
            // The ahead-of-time cache leaves out the classes of a signed jar, and the classes are written anew.
            "META-INF/[^/]+\\.(SF|RSA|DSA)",
            "META-INF/services/org.apache.lucene.analysis.*",
            "META-INF/maven/.*pom\\.xml",
            // rekal uses ICU only to fold letters, which needs no locale, name or dictionary.
            "com/ibm/icu/impl/data/icudata/(.*\\.res|.*/.*|unames\\.icu|uts46\\.nrm|.*\\.(cfu|spp))",
            "META-INF/resources/webjars/(?!.*/(highlight\\.min\\.js|marked\\.esm\\.js|LICENSE)$).*"));

    /** Large libraries, of which rekal uses little and which find no class by its name. */
    private static final Pattern PRUNED =
            Pattern.compile("(?:com/ibm/icu|com/carrotsearch/hppc|com/dynatrace/hash4j|org/ejml|org/tartarus"
                    + "|org/apache/commons/(?:codec|io)|org/apache/lucene/analysis/(?!tokenattributes/)\\w+)/[\\w/$]+");

    private final Set<String> reached = new HashSet<>();

    /** Follows the names in the constant pools, from every class outside those libraries. */
    Unused(Map<String, byte[]> classes) {
        Deque<String> open = new ArrayDeque<>();
        classes.keySet().stream()
                .filter(name -> !PRUNED.matcher(name).matches())
                .forEach(open::add);
        while (!open.isEmpty()) {
            for (PoolEntry entry : ClassFile.of()
                    .parse(requireNonNull(classes.get(open.remove())))
                    .constantPool()) {
                if (entry instanceof Utf8Entry text) {
                    PRUNED.matcher(text)
                            .results()
                            .map(MatchResult::group)
                            .filter(name -> classes.containsKey(name) && reached.add(name))
                            .forEach(open::add);
                }
            }
        }
    }

    boolean includes(String entry) {
        String type = entry.replaceFirst("\\.class$", "");
        return RESOURCES.matcher(entry).matches()
                || (entry.endsWith(".class") && PRUNED.matcher(type).matches() && !reached.contains(type));
    }

    /**
     * The JDK's XML parser and transformer, which come with java.sql. jlink wants every package of a module, so the
     * first class of each stays.
     */
    static List<String> inTheRuntime() throws IOException {

        try (Stream<Path> files = Files.walk(Path.of(URI.create("jrt:/java.xml/com")))) {
            return files
                    .filter(Files::isRegularFile)
                    .collect(Collectors.groupingBy(file -> requireNonNull(file.getParent())))
                    .values()
                    .stream()
                    .flatMap(folder -> folder.stream()
                            .sorted(Comparator.comparing(
                                            (Path file) -> !file.toString().endsWith(".class"))
                                    .thenComparing(Path::toString))
                            .skip(1))
                    .map(file -> "regex:" + Pattern.quote(file.toString().replaceFirst("^/modules", "")))
                    .toList();
        }
    }
}
