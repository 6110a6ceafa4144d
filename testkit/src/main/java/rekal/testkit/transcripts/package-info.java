/** Sample conversations in the files of each agent: a {@code Recorder} for its newest layout, and templates for all layouts. */
package rekal.testkit.transcripts;
