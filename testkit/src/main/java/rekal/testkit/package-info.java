/** What the modules' tests share: scratch homes with real repositories, made-up transcripts, and a model hub on loopback. */
package rekal.testkit;
