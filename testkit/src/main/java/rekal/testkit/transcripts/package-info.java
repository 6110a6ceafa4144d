/** Sample conversations in the files of each agent: one class for each agent, and the templates that they share. */
package rekal.testkit.transcripts;
