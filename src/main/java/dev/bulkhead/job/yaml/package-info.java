/** YAML text and {@code --set} pairs into values, and back. It knows no key. */
package dev.bulkhead.job.yaml;
