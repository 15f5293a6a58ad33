/**
 * Reads a folder of CSV, JSON Lines and Parquet files as tables. A job that follows the folder, or empties it, commits a receipt
 * for each file together with its rows. Those receipts alone say what is left to read, and which files may go.
 *
 * <p>A file is deleted or moved only once {@code Journal.published} has its receipt. A watched folder's log carries nothing but numbered
 * calls to read what has no receipt. So its position is one number, no rows park, and a file that arrives late is not missed.
 */
package dev.bulkhead.connector.file.source;
