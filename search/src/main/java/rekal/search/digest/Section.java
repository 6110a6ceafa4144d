package rekal.search.digest;

/** The parts of a digest, in order. */
enum Section {
    REQUEST("Request"),
    STORY("Decisions and reasons"),
    REJECTED("Rejected"),
    OPEN("Open ends");

    final String heading;

    Section(String heading) {
        this.heading = heading;
    }
}
