/** The files under a job's paths: which table each belongs to, its settings, its bytes, and whether it is complete. */
package dev.bulkhead.connector.file.source.folder;
