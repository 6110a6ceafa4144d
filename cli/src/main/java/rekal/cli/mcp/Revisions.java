package rekal.cli.mcp;

import java.util.List;
import java.util.stream.Stream;

/** The revisions of the protocol that the server speaks, and how they differ. An empty string stands for none. */
final class Revisions {
    static final String STATELESS = "2026-07-28";
    static final String WITH_BATCHES = "2025-03-26";
    private static final String LAST_WITH_HANDSHAKE = "2025-11-25";

    private static final List<String> WITH_HANDSHAKE =
            List.of(LAST_WITH_HANDSHAKE, "2025-06-18", WITH_BATCHES, "2024-11-05");

    /** Newest first. */
    static final List<String> ALL =
            Stream.concat(Stream.of(STATELESS), WITH_HANDSHAKE.stream()).toList();

    private Revisions() {}

    /** The answer to the revision that {@code initialize} asks for. */
    static String negotiate(String asked) {
        return WITH_HANDSHAKE.contains(asked) ? asked : LAST_WITH_HANDSHAKE;
    }

    /** The revision of the connection after a request. A handshake beats a stateless request, which may only have been a probe. */
    static String after(Request request, String before) {
        if (request.revision().equals(STATELESS)) {
            return before.isEmpty() ? STATELESS : before;
        }
        String asked = request.parameters().text("protocolVersion");
        return request.method().equals("initialize") && !asked.isEmpty() ? negotiate(asked) : before;
    }

    /** The revision under which a request is answered. */
    static String of(Request request, String connection) {
        if (!request.revision().isEmpty()) {
            return request.revision();
        }
        if (request.method().equals("initialize")) {
            return "";
        }
        boolean stateless = request.method().equals("server/discover")
                || request.meta().get(Request.REVISION).isPresent()
                || request.meta().get(Request.CAPABILITIES).isPresent();
        return stateless ? STATELESS : connection;
    }

    /** Whether an error leaves out an id that could not be read. Before that, JSON-RPC's null holds. */
    static boolean omitsUnknownId(String revision) {
        return revision.compareTo(LAST_WITH_HANDSHAKE) >= 0;
    }
}
