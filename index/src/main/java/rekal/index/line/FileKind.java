package rekal.index.line;

import java.util.regex.Pattern;
import rekal.index.link.TestFiles;

/** What a file is for, by its path. */
public enum FileKind {
    CODE,
    /** Tests and documents follow the code. Changed together with it, they undo nothing by themselves. */
    COMPANION,
    GENERATED;

    private static final Pattern DOCUMENT =
            Pattern.compile("(?i)\\.(?:mdx?|markdown|rst|adoc)$|(?:^|/)docs?/.*\\.txt$");

    private static final Pattern BY_A_TOOL = Pattern.compile(
            "(?:[.-]lock(?:b|\\.json|\\.yaml)?|\\.sum|\\.snap|\\.svg|\\.map)$|\\.(?:min|pb|gen)\\.|[/._]generated[/._]|(?:^|/)(?:vendor|node_modules)/");

    public static FileKind of(String path) {
        if (BY_A_TOOL.matcher(path).find()) {
            return GENERATED;
        }
        return TestFiles.has(path) || DOCUMENT.matcher(path).find() ? COMPANION : CODE;
    }
}
