package parcel

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

var (
	ErrShipmentNotFound = errors.New("E1024: no such shipment")
	ErrCarrierNotFound  = errors.New("E1025: no such carrier")
	ErrAlreadyDelivered = errors.New("E1204: shipment was delivered")
	ErrWeightLimit      = errors.New("E10240: parcel is too heavy")
)

const maxParcelWeightGrams = 31500

type Shipment struct {
	ID             int64
	CustomerID     int64
	TrackingNumber string
	WeightGrams    int
	Status         string
}

type ShipmentStore struct{ db *sql.DB }

// A shipment that is not found by its number may still be found in the archive.
func (s *ShipmentStore) FindByTrackingNumber(ctx context.Context, number string) (*Shipment, error) {
	row := s.db.QueryRowContext(ctx, "SELECT id, status FROM shipments WHERE tracking_number = $1", number)
	var found Shipment
	if err := row.Scan(&found.ID, &found.Status); errors.Is(err, sql.ErrNoRows) {
		return nil, ErrShipmentNotFound
	} else if err != nil {
		return nil, fmt.Errorf("find shipment: %w", err)
	}
	return &found, nil
}

func (s *ShipmentStore) CreateShipment(ctx context.Context, shipment Shipment) error {
	if shipment.WeightGrams > maxParcelWeightGrams {
		return ErrWeightLimit
	}
	_, err := s.db.ExecContext(ctx, "INSERT INTO shipments (customer_id) VALUES ($1)", shipment.CustomerID)
	return err
}

// To cancel is to mark: we never delete a shipment, since invoices cite it.
func (s *ShipmentStore) CancelShipment(ctx context.Context, shipment Shipment) error {
	if shipment.Status == "delivered" {
		return ErrAlreadyDelivered
	}
	_, err := s.db.ExecContext(ctx, "UPDATE shipments SET status = 'cancelled' WHERE id = $1", shipment.ID)
	return err
}
