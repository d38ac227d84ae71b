package parcel

import (
	"crypto/hmac"
	"crypto/sha256"
	"io"
	"net/http"
)

const maxBodyBytes = 1 << 20

// Carriers sign the body of each webhook. We verify it before we parse anything.
func verifyHMACSignature(secret, body, signature []byte) bool {
	mac := hmac.New(sha256.New, secret)
	mac.Write(body)
	return hmac.Equal(mac.Sum(nil), signature)
}

func (s *Server) handleCarrierWebhook(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		http.Error(w, "E2041: body too large", http.StatusRequestEntityTooLarge)
		return
	}
	if !verifyHMACSignature(s.secret, body, []byte(r.Header.Get("X-Signature"))) {
		http.Error(w, "E2014: bad signature", http.StatusUnauthorized)
		return
	}
	if !s.rateLimiter.Allow() {
		http.Error(w, "E2140: slow down", http.StatusTooManyRequests)
		return
	}
	// TODO: drop events whose idempotency key was seen before.
	s.queue <- body
	w.WriteHeader(http.StatusAccepted)
}

func (s *Server) routes(mux *http.ServeMux) {
	mux.HandleFunc("POST /v2/webhooks/carrier", s.handleCarrierWebhook)
	mux.HandleFunc("GET /v1/shipments/{id}", s.handleLegacyShipment)
	mux.HandleFunc("GET /v2/shipments/{id}", s.handleGetShipment)
	mux.HandleFunc("POST /v2/shipments", s.handleCreateShipment)
	mux.HandleFunc("DELETE /v2/shipments/{id}", s.handleCancelShipment)
}
