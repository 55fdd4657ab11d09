package boards

import (
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/protocol"
)

// These thresholds detect a tap, a shake, a pick-up and a tilt from the IMU. All
// are assumed. Only the acceleration along z is used, since driving does not disturb it.
const (
	gravity = 9.80665 // m/s²

	joltFloor   = 2.0 // m/s² from the resting z: less is quiet
	tapFloor    = 8.0 // m/s²
	shakeSwings = 5   // changes of direction
	longestTap  = 80 * time.Millisecond
	quietTime   = 120 * time.Millisecond // ends a jolt
	tipRate     = 0.5                    // rad/s of roll and pitch: faster is tipping, not lifting

	tiltedBelow = 0.866 * gravity // 30°
	levelAbove  = 0.94 * gravity  // 20°
	tiltTime    = 300 * time.Millisecond
)

// motionDetector follows one IMU.
type motionDetector struct {
	restingZ float64 // the resting z, minus gravity

	// A jolt is a stretch of z away from its rest.
	inJolt              bool
	joltBegan, lastJolt time.Duration
	firstUp, lastUp     bool
	swings              int
	peak                float64
	tipped              bool

	levelAt time.Duration // when z was last that of a robot within 30° of level
	tilted  bool
}

// observe takes a reading in SI units, and returns an event or "".
func (d *motionDetector) observe(now time.Duration, values *[protocol.MaxValues]float64) string {
	z := values[2]
	if z >= tiltedBelow {
		d.levelAt, d.tilted = now, d.tilted && z < levelAbove
	} else if !d.tilted && now-d.levelAt >= tiltTime {
		d.tilted = true
		return protocol.EventTilt
	}
	if math.Abs(values[3])+math.Abs(values[4]) > tipRate && d.swings == 0 {
		d.tipped = true
	}
	away := z - gravity - d.restingZ
	if math.Abs(away) < joltFloor {
		return d.quiet(now)
	}
	if up := away > 0; !d.inJolt {
		d.inJolt, d.joltBegan, d.firstUp, d.lastUp = true, now, up, up
	} else if up != d.lastUp {
		d.lastUp = up
		d.swings++
		if d.swings == shakeSwings {
			d.lastJolt = now
			return protocol.EventShake
		}
	} else if d.swings == 0 && now-d.joltBegan > 2*tiltTime {
		d.restingZ += away // it has come to rest at another angle
	}
	d.lastJolt, d.peak = now, max(d.peak, away)
	return ""
}

func (d *motionDetector) quiet(now time.Duration) (event string) {
	if !d.inJolt {
		d.tipped = false
		return ""
	}
	if now-d.lastJolt < quietTime {
		return ""
	}
	switch brief := d.lastJolt-d.joltBegan <= longestTap; {
	case d.swings >= shakeSwings || !d.firstUp || d.tipped:
	case brief && d.peak >= tapFloor:
		event = protocol.EventTap
	case !brief && d.swings == 1:
		event = protocol.EventPickup
	}
	*d = motionDetector{restingZ: d.restingZ, levelAt: d.levelAt, tilted: d.tilted}
	return event
}
