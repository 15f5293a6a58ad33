/** Starts and times the contestants, and holds their figures. */
package dev.bulkhead.bench.rig;
