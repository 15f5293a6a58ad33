package dev.bulkhead.bench.rig;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The processes of one job, started together. */
public final class Crew implements AutoCloseable {
    private final List<Follower> members = new ArrayList<>();

    public Crew(List<Job> jobs) throws IOException, InterruptedException {
        for (Job job : jobs) {
            members.add(new Follower(job));
        }
    }

    public Follower first() {
        return members.get(0);
    }

    /** The caller is to end it. */
    public Follower takeLeader() throws IOException, InterruptedException {
        for (Follower member : members) {
            if (member.leads()) {
                members.remove(member);
                return member;
            }
        }
        throw new IllegalStateException("No worker leads.");
    }

    public void requireAlive() throws IOException {
        for (Follower member : members) {
            member.client().requireAlive();
        }
    }

    /** Waits for the end of a batch job. */
    public Client.Usage finish() throws IOException, InterruptedException {
        double cpu = 0;
        long peak = 0;
        for (Follower member : members) {
            Client.Usage usage = member.client().finish(0);
            cpu += usage.cpuSeconds();
            peak = Math.max(peak, usage.peakMegabytes());
        }
        return new Client.Usage(cpu, peak);
    }

    public Client.Usage stop() throws Exception {
        first().stopJob();
        return finish();
    }

    @Override
    public void close() {
        members.forEach(Follower::close);
    }
}
