package protocol

// The Nordic UART Service, as section 3.3 states it.
const (
	BLEService = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
	BLERX      = "6e400002-b5a3-f393-e0a9-e50e24dcca9e" // the host writes, without response
	BLETX      = "6e400003-b5a3-f393-e0a9-e50e24dcca9e" // the board notifies
	// MaxBLEPiece is the most bytes in one write or notification.
	MaxBLEPiece = 244
)

// Sizes of Bluetooth's attribute protocol, in bytes.
const (
	// ATTHeader is the part of the MTU that a write or notification cannot fill.
	ATTHeader   = 3
	SmallestMTU = 23
	// FullMTU is what a connection is assumed to agree on: just enough for MaxBLEPiece.
	FullMTU = MaxBLEPiece + ATTHeader
)
