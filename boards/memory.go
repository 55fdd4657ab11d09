package boards

// Memory is what a board keeps through a reboot. The zero value is that of a
// new board. Its slices are never changed once stored, so copies can share them.
type Memory struct {
	// Key is the 32-byte secp256k1 identity, made on first boot. It is secret.
	Key []byte
	// RobotID is the 32 bytes of the last pairing, or nil.
	RobotID []byte
	// Calibration is the whole tree as CBOR; nil while it is still the body file's.
	Calibration []byte
	// Config is the provisioning map as CBOR, or nil. It holds secrets.
	Config []byte
	// Skill is the rule bundle, or nil.
	Skill []byte
}

