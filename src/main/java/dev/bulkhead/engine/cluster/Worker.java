package dev.bulkhead.engine.cluster;

import dev.bulkhead.model.HostName;

/**
 * A process of the job.
 *
 * @param id new whenever it joins the group
 * @param name for people
 */
public record Worker(String id, String name) {

    static String nameOfThisProcess() {
        return HostName.lookUp() + ":" + ProcessHandle.current().pid();
    }
}
