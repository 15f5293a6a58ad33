/** Language models: which one the environment names, and how each provider is asked. */
package dev.bulkhead.assist.provider;
