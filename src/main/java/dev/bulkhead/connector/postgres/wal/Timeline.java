package dev.bulkhead.connector.postgres.wal;

/**
 * One unbroken history of a server's log.
 *
 * @param start where it left its parent. Two replicas of one server take the same number when they are promoted
 */
public record Timeline(String system, long number, long start) {}
