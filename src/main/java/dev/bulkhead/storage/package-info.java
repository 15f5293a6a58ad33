/**
 * Files in a local folder or under an S3 prefix, with the same guarantees: see {@link dev.bulkhead.storage.Store}.
 *
 * <ul>
 *   <li>A file appears whole: a hidden draft is synced and renamed; on S3, one request or a multipart upload with an MD5 a part.
 *   <li>Of two writers of a name, one wins: by a hard link, or by {@code If-None-Match}.
 *   <li>A file is read in one version: its size, time and inode are compared after each read, or each request names the ETag.
 *   <li>A changed file is not deleted: it is set aside and compared first, or deleted with {@code If-Match}.
 *   <li>A move loses nothing: the new name is durable before the old one goes.
 * </ul>
 */
package dev.bulkhead.storage;
