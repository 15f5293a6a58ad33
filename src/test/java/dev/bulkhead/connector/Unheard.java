package dev.bulkhead.connector;

import dev.bulkhead.model.TablePath;
import dev.bulkhead.plugin.Warnings;

/** For tests that are not about warnings. */
public final class Unheard implements Warnings {
    @Override
    public void warn(String message) {}

    @Override
    public void warn(TablePath table, String message) {}
}
