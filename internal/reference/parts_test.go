package main

import (
	"bytes"
	"testing"
)

func TestThePartsPageIsCurrent(t *testing.T) {
	if !bytes.Equal(read(t, root+partsPath), generateParts()) {
		t.Errorf("%s is stale; run `go run ./internal/reference` in the repository's root", partsPath)
	}
}
