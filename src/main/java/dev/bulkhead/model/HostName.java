package dev.bulkhead.model;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** What this machine calls itself. */
public final class HostName {

    /** Of a machine that cannot look its own name up. */
    public static final String UNKNOWN = "localhost";

    private HostName() {}

    /** It may wait for a name server. */
    public static String lookUp() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException unlisted) {
            return UNKNOWN;
        }
    }
}
