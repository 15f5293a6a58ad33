package dev.bulkhead.assist.talk;

import java.io.IOException;
import java.util.Collection;
import java.util.List;

/** What the user wants the model told in every conversation. */
public final class Facts {
    static final int MAX_FACTS = 50;
    static final int MAX_LENGTH = 500;

    private final TextList stored;

    public Facts(Home home) {
        stored = new TextList(home, "facts");
    }

    public List<String> all() throws IOException {
        return stored.read();
    }

    /** Whether it is new. Its secrets have to be gone already. */
    public boolean remember(String fact) throws IOException {
        if (fact.length() > MAX_LENGTH) {
            throw new Refusal("A fact may have " + MAX_LENGTH + " characters. Shorten it, or make it two");
        }
        return stored.change(facts -> {
            if (facts.contains(fact)) {
                return;
            }
            if (facts.size() >= MAX_FACTS) {
                throw new Refusal(MAX_FACTS + " facts are the limit. See /facts, and /forget one");
            }
            facts.add(fact);
        });
    }

    /** By their texts, since another process may have changed their numbers. */
    public void forget(Collection<String> unwanted) throws IOException {
        stored.change(facts -> facts.removeAll(unwanted));
    }
}
