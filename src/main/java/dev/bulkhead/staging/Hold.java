package dev.bulkhead.staging;

import dev.bulkhead.model.Refusal;
import dev.bulkhead.model.Scope;
import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Journal;
import java.util.Optional;

/**
 * A process's hold on a job's logbook: the claim that it has made, or that it shares with the other workers of a cluster.
 *
 * @param session that of the process which has made the claim
 */
record Hold(Pages pages, long token, String session, Optional<Journal.Member> member) {

    private static final Journal.Member ALONE = new Journal.Member(0, 1, false, any -> true);

    static Hold take(Pages pages, Journal.Claim claim, String session) throws Exception {
        long last;
        do {
            last = pages.lastToken();
            if (last == 0 && claim.member().filter(Journal.Member::underWay).isPresent()) {
                throw elsewhere();
            }
            Optional<String> holder =
                    pages.read(Pages.claim(last)).map(page -> page.get("owner").text());
            if (claim.held().isPresent() && !holder.orElse(claim.owner()).equals(claim.owner())) {
                throw takenOver(claim.contested());
            }
        } while (!pages.create(Pages.claim(last + 1), Pages.encode(json -> {
            json.writeStringField("owner", claim.owner());
            json.writeStringField("session", session);
        })));
        // The name may have been free because a much later process has cleared it away.
        if (pages.lastToken() != last + 1) {
            throw takenOver(claim.contested());
        }
        return new Hold(pages, last + 1, session, claim.member());
    }

    static Hold join(Pages pages, String ticket, Journal.Claim claim) throws Exception {
        if (!ticket.matches("[0-9]{1,9} \\S+")) {
            throw elsewhere();
        }
        int gap = ticket.indexOf(' ');
        Hold hold = new Hold(pages, Long.parseLong(ticket, 0, gap, 10), ticket.substring(gap + 1), claim.member());
        if (!hold.isCurrent()) {
            throw pages.lastToken() > hold.token ? hold.lost() : elsewhere();
        }
        return hold;
    }

    String ticket() {
        return token + " " + session;
    }

    /** Among those who hold it together. */
    Journal.Member place() {
        return member.orElse(ALONE);
    }

    boolean isShared() {
        return place().workers() > 1;
    }

    boolean leads() {
        return place().index() == 0;
    }

    boolean owns(TablePath target) {
        return !isShared() || place().owns().test(target);
    }

    void require() throws Exception {
        if (!isCurrent()) {
            throw lost();
        }
    }

    private boolean isCurrent() throws Exception {
        return !pages.book().has(Pages.claim(token + 1))
                && pages.read(Pages.claim(token))
                        .filter(page -> page.get("session").text().equals(session))
                        .isPresent();
    }

    Refusal lost() {
        return takenOver(member.isPresent());
    }

    private static Refusal takenOver(boolean contested) {
        return new Refusal(
                contested ? Scope.SHARED : Scope.FATAL,
                "another process has taken this job over",
                contested
                        ? "If this worker was held up for a while, raise cluster.session_timeout"
                        : "Run a job in one place at a time");
    }

    private static Refusal elsewhere() {
        return new Refusal(
                Scope.FATAL,
                "this worker does not find the logbook that the job's other workers keep under sink.path",
                "Give all workers the same sink: a bucket, or a folder that all their machines have mounted");
    }
}
