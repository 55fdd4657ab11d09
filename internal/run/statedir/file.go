package statedir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

const maxPlainName = 60

var notPlain = regexp.MustCompile(`[^a-z0-9_-]`)

// fileName is unique to a robot, even on a file system that ignores case and
// accents. A name that had to be changed gets its hash, after a character that
// no plain name has. The prefix avoids Windows's reserved names.
func fileName(robot string) string {
	name := notPlain.ReplaceAllString(strings.ToLower(robot), "_")
	if name = name[max(0, len(name)-maxPlainName):]; name != robot {
		hash := sha256.Sum256([]byte(robot))
		name = fmt.Sprintf("%s+%x", name, hash[:16])
	}
	return "robot-" + name + ".state"
}

// content is a robot's file in format 1. It is stored as CBOR, followed by its SHA-256.
type content struct {
	// File keeps a copy of the file from giving two robots one identity.
	File        string `cbor:"file"`
	Key         []byte `cbor:"key"`
	RobotID     []byte `cbor:"robot_id"`
	Calibration []byte `cbor:"calibration"`
	Config      []byte `cbor:"config"`
	Skill       []byte `cbor:"skill"`
}

// encodeFile fails for a memory that decodeFile would refuse.
func encodeFile(name string, m boards.Memory) ([]byte, error) {
	if err := checkMemory(m); err != nil {
		return nil, err
	}
	data, err := cbor.Marshal(content{name, m.Key, m.RobotID, m.Calibration, m.Config, m.Skill})
	sum := sha256.Sum256(data)
	return append(data, sum[:]...), err
}

// decodeFile reads a robot's file. Its errors quote none of it, since it holds secrets.
func decodeFile(name string, data []byte) (boards.Memory, error) {
	var c content
	switch end := len(data) - sha256.Size; {
	case len(data) == 0:
		return boards.Memory{}, errors.New("it is empty")
	case end < 0 || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]):
		return boards.Memory{}, errors.New("its checksum does not match, so it was cut short or changed")
	case cbor.Unmarshal(data[:end], &c) != nil:
		return boards.Memory{}, errors.New("it does not hold a robot's memory")
	case c.File != name:
		return boards.Memory{}, errors.New("it was written for another robot")
	}
	m := boards.Memory{Key: c.Key, RobotID: c.RobotID, Calibration: c.Calibration, Config: c.Config, Skill: c.Skill}
	return m, checkMemory(m)
}

func checkMemory(m boards.Memory) error {
	switch {
	case m.Key != nil && !pairing.ValidKey(m.Key):
		return errors.New("its identity is not a secp256k1 key")
	case m.RobotID != nil && len(m.RobotID) != len(protocol.PairChallenge{}.RobotID):
		return errors.New("its robot id is not 32 bytes")
	case !isAbsentOrTree(m.Calibration):
		return errors.New("its calibration is not a CBOR map")
	case !isAbsentOrTree(m.Config):
		return errors.New("its configuration is not a CBOR map")
	}
	return nil
}

func isAbsentOrTree(data []byte) bool {
	_, err := protocol.DecodeCBOR(data)
	return data == nil || err == nil
}
