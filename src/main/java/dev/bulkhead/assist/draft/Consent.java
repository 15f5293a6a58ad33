package dev.bulkhead.assist.draft;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Whether Bulkhead may connect to the user's databases, and tell a model their names. Nothing is allowed unasked. */
public final class Consent {

    /** What a command line allows beforehand. */
    public enum Granted {
        NOTHING,
        CONNECTING,
        SHARING_NAMES
    }

    private final Granted granted;
    private final Predicate<String> confirm;
    private final Set<String> agreed = new HashSet<>();
    private boolean declined;

    /** {@code confirm} puts a question to the user, and is false where there is none to answer. */
    public Consent(Granted granted, Predicate<String> confirm) {
        this.granted = granted;
        this.confirm = confirm;
    }

    /** A yes counts for the places that were named, and a no for good. */
    boolean toShare(List<String> places) {
        List<String> fresh = places.stream()
                .distinct()
                .filter(place -> !agreed.contains(place))
                .toList();
        if (granted == Granted.SHARING_NAMES || fresh.isEmpty()) {
            return true;
        }
        declined = declined
                || !confirm.test("Connect to " + String.join(" and ", fresh)
                        + ", and send table and column names to the model?");
        if (!declined) {
            agreed.addAll(fresh);
        }
        return !declined;
    }

    boolean toConnect(List<String> places) {
        return granted != Granted.NOTHING || toShare(places);
    }
}
