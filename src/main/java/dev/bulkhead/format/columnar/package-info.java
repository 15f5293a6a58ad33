/** What Parquet and Arrow share: how each column's type and values are stored. */
package dev.bulkhead.format.columnar;
