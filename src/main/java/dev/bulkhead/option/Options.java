package dev.bulkhead.option;

/** The validated values of a job's options. */
public interface Options {}
