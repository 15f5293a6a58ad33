-- The source of the manual's examples on PostgreSQL. A later part is run only for an example that its pattern is found in.
CREATE TABLE customers (id int PRIMARY KEY, email text, card text);
INSERT INTO customers VALUES (1, 'mira@example.com', '4000123412341234');
CREATE TABLE orders (
    id int PRIMARY KEY, customer int DEFAULT 1, name text DEFAULT ' lamp ', note text, status text DEFAULT 'paid',
    price numeric(10, 2) DEFAULT 21.25, quantity int DEFAULT 2, total numeric(10, 2) DEFAULT 42.50, currency text DEFAULT 'EUR',
    details jsonb DEFAULT '{"colour": "red"}', placed date DEFAULT '2026-02-03', shipped_at timestamp,
    created timestamp DEFAULT '2026-02-03', created_at timestamp DEFAULT '2026-02-03',
    updated_at timestamp NOT NULL DEFAULT '2026-02-03'
);
INSERT INTO orders (id) VALUES (1), (2);
-- for: audit
CREATE TABLE audit_log (id int PRIMARY KEY);
-- for: tmp_
CREATE TABLE tmp_import AS SELECT 1 AS id;
-- for: events_
CREATE TABLE events_2026 (id int PRIMARY KEY); INSERT INTO events_2026 VALUES (1);
-- for: \bpet\b
CREATE TABLE pet AS SELECT 1 AS id;
-- for: \blogs\b
CREATE TABLE logs AS SELECT 1 AS id;
-- for: leads
CREATE TABLE leads AS TABLE customers;
-- for: users
CREATE TABLE users (id int PRIMARY KEY, email text); INSERT INTO users VALUES (1, 'Mira@example.com');
-- for: people
CREATE TABLE people (id int PRIMARY KEY, phone text, country char(2)); INSERT INTO people VALUES (1, '030 / 1234', 'DE');
-- for: orders_\*
ALTER TABLE orders RENAME TO orders_1; CREATE TABLE orders_2 (LIKE orders_1 INCLUDING ALL); INSERT INTO orders_2 TABLE orders_1;
-- for: shard_\*
CREATE SCHEMA shard_1; ALTER TABLE orders SET SCHEMA shard_1;
-- for: sample_rate
INSERT INTO orders (id) SELECT generate_series(3, 4000);
