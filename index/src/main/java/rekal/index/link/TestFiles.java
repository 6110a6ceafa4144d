package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.regex.Pattern;
import org.apiguardian.api.API;

/** Tells tests from other code by their paths. */
@API(status = INTERNAL)
public final class TestFiles {
    private static final Pattern TEST =
            Pattern.compile("(?:^|/)(?:tests?|__tests__|spec)/|(?:^|/)test_|[._](?:test|spec)\\.|Tests?\\.\\w+$");

    private TestFiles() {}

    public static boolean has(String path) {
        return TEST.matcher(path).find();
    }
}
