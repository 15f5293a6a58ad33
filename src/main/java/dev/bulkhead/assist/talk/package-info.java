/** What a conversation is made of besides its drafts: reading what the user types, and what is kept between two. */
package dev.bulkhead.assist.talk;
