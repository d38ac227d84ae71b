CREATE TABLE customers (
    id BIGSERIAL PRIMARY KEY,
    billing_email TEXT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL DEFAULT now()
);

-- Create a row in this table for each parcel: shipments are never merged.
CREATE TABLE shipments (
    id BIGSERIAL PRIMARY KEY,
    customer_id BIGINT NOT NULL REFERENCES customers (id),
    tracking_number TEXT,
    weight_grams INTEGER CHECK (weight_grams > 0),
    status TEXT NOT NULL DEFAULT 'created',
    delivered_at TIMESTAMPTZ
);

CREATE TABLE shipment_events (
    shipment_id BIGINT NOT NULL REFERENCES shipments (id) ON DELETE CASCADE,
    idempotency_key TEXT NOT NULL,
    payload JSONB NOT NULL
);

CREATE UNIQUE INDEX shipments_tracking_number_idx ON shipments (tracking_number);
CREATE INDEX shipments_customer_id_idx ON shipments (customer_id);
CREATE UNIQUE INDEX shipment_events_key_idx ON shipment_events (idempotency_key);
