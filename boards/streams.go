package boards

import (
	"cmp"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// streams holds the timers and buffers for sending SENSE and ENC (section 2.6).
type streams struct {
	streamDue time.Duration // the earliest of the timers below
	sensors   []sensorStream
	encoders  []encoderStream
	encDue    time.Duration
	encPeriod time.Duration

	readings []protocol.Reading
	counts   []protocol.Entry
	sense    protocol.Sense
	enc      protocol.Enc
}

type sensorStream struct {
	due, period   time.Duration
	global, index int // index is the one on this board's wire
	kind          int
	scale, offset float64
	class         bodies.SensorClass
	watch         watchKind
	pressed       bool
	motion        *motionDetector
}

// watchKind says what the firmware does with a sensor, besides reporting it.
type watchKind uint8

const (
	watchNothing watchKind = iota
	watchSwitch
	watchMotion
	watchCharger
	watchNTC
)

func watchOf(class bodies.SensorClass) watchKind {
	switch shape := sensors.Of(class).Shape; {
	case shape == sensors.Switch:
		return watchSwitch
	case shape == sensors.Inertial:
		return watchMotion
	case shape == sensors.Bits:
		return watchCharger
	case class == bodies.BatteryTemperature:
		return watchNTC
	}
	return watchNothing
}

type encoderStream struct {
	global, index int
	atBoot        int
}

func periodOf(hertz float64) time.Duration { return time.Duration(float64(time.Second) / hertz) }

// wireIndex is global on the primary, and local on a secondary (section 3.4).
func (b *Board) wireIndex(global, local int) int {
	if b.isPrimary() {
		return global
	}
	return local
}

func (b *Board) initStreams() {
	tick := periodOf(b.Profile.StreamHz)
	b.streams = streams{streamDue: tick, encDue: Never, encPeriod: tick, sensors: make([]sensorStream, 0, len(b.spec.Sensors))}
	for local, global := range b.spec.Sensors {
		sensor := &b.Body.Sensors[global]
		role, reported := b.Profile.SenseRoles[string(sensor.Class)]
		if !reported || sensors.Of(sensor.Class).PowerDetail && !b.features.PowerDetail {
			continue
		}
		period := periodOf(cmp.Or(sensor.RateHz, role.RateHz, b.Profile.StreamHz))
		if b.Profile.LimitsRates {
			period = (period + tick - 1) / tick * tick
		}
		// A slow sensor reports with the first tick too, so its phase is the stream's.
		due := min(period, tick)
		b.streamDue = min(b.streamDue, due)
		b.sensors = append(b.sensors, sensorStream{
			due: due, period: period, global: global, index: b.wireIndex(global, local),
			kind: role.Kind, scale: role.Scale, offset: role.Offset, class: sensor.Class, watch: watchOf(sensor.Class),
		})
		// Only the board's first IMU makes events, or each would come twice.
		if sensor.Class == bodies.Motion && !slices.ContainsFunc(b.sensors, func(s sensorStream) bool { return s.motion != nil }) {
			b.sensors[len(b.sensors)-1].motion = new(motionDetector)
		}
	}
	b.readings = make([]protocol.Reading, len(b.sensors))
	for local, global := range b.spec.Actuators {
		if b.Body.Actuators[global].Encoder {
			b.encoders = append(b.encoders, encoderStream{global, b.wireIndex(global, local), b.Hardware.Ticks(global)})
			b.encDue = tick
		}
	}
	b.counts = make([]protocol.Entry, len(b.encoders))
}

func (b *Board) stream() {
	count, nextDue := 0, Never
	for i := range b.sensors {
		s := &b.sensors[i]
		if b.now >= s.due {
			s.due = nextPeriod(s.due, s.period, b.now)
			if b.sample(s, &b.readings[count]) {
				count++
			}
		}
		nextDue = min(nextDue, s.due)
	}
	b.sendReadings(b.timeMs(), b.readings[:count])
	if b.now >= b.encDue {
		b.encDue = nextPeriod(b.encDue, b.encPeriod, b.now)
		for i, e := range b.encoders {
			b.counts[i] = protocol.Entry{Index: e.index, Value: b.Hardware.Ticks(e.global) - e.atBoot}
		}
		b.sendCounts(b.timeMs(), b.counts)
	}
	b.streamDue = min(nextDue, b.encDue)
}

// sample reports false for a reading that is to be left out.
func (b *Board) sample(s *sensorStream, reading *protocol.Reading) bool {
	reading.Index, reading.Kind = s.index, s.kind
	if s.watch == watchCharger {
		reading.Values[0] = float64(b.chargerBits())
		return true
	}
	if s.watch == watchNTC && !b.ntcIsBiased() || !b.Hardware.Sample(s.global, &reading.Values) {
		return false
	}
	switch pressed := reading.Values[0] >= 0.5; {
	case s.watch == watchSwitch && pressed != s.pressed:
		s.pressed = pressed
		b.onSwitch(s)
	case s.watch == watchMotion:
		b.calibration.correctMotion(&reading.Values, 1)
		if s.motion == nil {
			break
		}
		if event := s.motion.observe(b.now, &reading.Values); event != "" {
			b.emit(event)
		}
	}
	if s.scale != 1 || s.offset != 0 {
		for i, value := range reading.Values {
			reading.Values[i] = value*s.scale + s.offset
		}
	}
	return true
}

// sendReadings sends as many SENSE frames as the readings need.
func (b *Board) sendReadings(timeMs uint32, readings []protocol.Reading) {
	for rest := readings; len(rest) > 0; {
		fit := b.Profile.ReadingsThatFit(rest)
		b.sense = protocol.Sense{TimeMs: timeMs, Readings: rest[:fit]}
		b.broadcast(&b.sense)
		rest = rest[fit:]
	}
	if b.runtime != nil {
		b.runtime.Readings(b.now, readings)
	}
}

// sendCounts sends as many ENC frames as the counts need.
func (b *Board) sendCounts(timeMs uint32, counts []protocol.Entry) {
	for chunk := range slices.Chunk(counts, b.Profile.Capacity(protocol.TypeEnc)) {
		b.enc = protocol.Enc{TimeMs: timeMs, Entries: chunk}
		b.broadcast(&b.enc)
	}
}
