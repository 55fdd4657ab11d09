// Package seeded derives independent random streams from one seed, so that
// adding a fault, a robot or a core changes no other stream.
package seeded

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Streams gives the stream of a named source, such as "imu.noise". The same
// name always gives the same numbers, from the start.
type Streams func(source string) *rand.Rand

// ForRobot returns the streams of one robot of a run.
func ForRobot(seed uint64, robot int) Streams {
	return func(source string) *rand.Rand {
		key := binary.LittleEndian.AppendUint64(make([]byte, 0, 64), seed)
		key = binary.LittleEndian.AppendUint64(key, uint64(robot))
		sum := sha256.Sum256(append(key, source...))
		return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])))
	}
}
