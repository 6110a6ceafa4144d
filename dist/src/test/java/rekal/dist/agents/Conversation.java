package rekal.dist.agents;

/** A person's side of a conversation with a running agent. Each method returns once the agent is idle again. */
interface Conversation extends AutoCloseable {
    /** Sends the prompt. A question that the agent asks meanwhile gets {@link Step.Ask#ANSWER}. */
    void say(Exchange exchange);

    /** Takes back the last prompt, and what followed it. */
    void rewind();

    /** Goes on in a new session that starts with this one's history. */
    void fork();

    /** Has the agent replace the history by a summary. */
    void compact();

    @Override
    void close();
}
