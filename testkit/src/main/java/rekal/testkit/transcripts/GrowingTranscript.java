package rekal.testkit.transcripts;

import java.nio.file.Path;

/** A transcript, and what makes its agent add {@link Fixtures#FOLLOW_UP} to it. */
public record GrowingTranscript(Path file, Runnable grow) {}
