package dev.bulkhead.plugin;

import java.util.OptionalLong;

/**
 * What a job has done to a target before, as far as loading it must allow for that.
 *
 * @param admitted whether rows in it are no reason to refuse it, since the job put them there
 * @param ownRows if the load replaces rows only because the run wrote them: how many. Any other number refuses the load
 * @param unlinked whether the job created it, and was interrupted before it added the foreign keys
 */
public record Past(boolean admitted, OptionalLong ownRows, boolean unlinked) {
    public static final Past NONE = new Past(false, OptionalLong.empty(), false);
}
