-- The tables that the example jobs copy. PostgreSQL and MariaDB both understand this script.
CREATE TABLE customers (
    id      int PRIMARY KEY,
    name    varchar(80) NOT NULL,
    email   varchar(120) UNIQUE,
    country char(2) NOT NULL,
    active  boolean NOT NULL DEFAULT true
);
CREATE TABLE orders (
    id          int PRIMARY KEY,
    customer_id int NOT NULL,
    placed      date NOT NULL,
    total       decimal(10, 2) NOT NULL,
    FOREIGN KEY (customer_id) REFERENCES customers (id)
);
CREATE TABLE tmp_import (line varchar(200));

INSERT INTO customers VALUES
    (1, 'Mira Holt', 'mira@example.com', 'NO', true),
    (2, 'Tomas Reyes', 'tomas@example.com', 'CL', true),
    (3, 'Yuna Park', NULL, 'KR', false);
INSERT INTO orders VALUES
    (1, 1, '2025-11-30', 42.50),
    (2, 1, '2026-01-12', 18.00),
    (3, 2, '2026-02-03', 230.90);
