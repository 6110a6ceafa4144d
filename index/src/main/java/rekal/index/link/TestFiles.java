package rekal.index.link;

import java.util.regex.Pattern;

/** Tells tests from other code by their paths. */
public final class TestFiles {
    private static final Pattern TEST =
            Pattern.compile("(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)test_|[._](?:test|spec)\\.|Tests?\\.\\w+$");

    private TestFiles() {}

    public static boolean has(String path) {
        return TEST.matcher(path).find();
    }
}
