package rekal.search.digest;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;
import rekal.capture.text.Tokens;

/**
 * A conversation in few words, all of them its own.
 *
 * @param sourceTokens the length of the turns that it stands for
 * @param turns those that it quotes
 */
@API(status = INTERNAL)
public record Digest(String sessionId, int sourceTokens, String text, List<Integer> turns) {
    public int tokens() {
        return Tokens.of(text.length());
    }
}
