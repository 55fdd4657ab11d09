package protocol

import (
	"encoding/binary"
	"math"
)

// scalar is how one number is written: little-endian, in size bytes.
type scalar struct {
	size      int
	float     bool
	low, high int64 // of an integer
}

var scalars = map[string]scalar{
	"u8":  {size: 1, high: math.MaxUint8},
	"i8":  {size: 1, low: math.MinInt8, high: math.MaxInt8},
	"u16": {size: 2, high: math.MaxUint16},
	"i16": {size: 2, low: math.MinInt16, high: math.MaxInt16},
	"u32": {size: 4, high: math.MaxUint32},
	"i32": {size: 4, low: math.MinInt32, high: math.MaxInt32},
	"u64": {size: 8, high: math.MaxInt64},
	"i64": {size: 8, low: math.MinInt64, high: math.MaxInt64},
	"f32": {size: 4, float: true},
	"f64": {size: 8, float: true},
}

func (s *scalar) fits(value int) bool { return s.low <= int64(value) && int64(value) <= s.high }

// appendInt writes value. One that does not fit saturates, unless it wraps.
func (s *scalar) appendInt(dst []byte, value int64, wraps bool) []byte {
	if !wraps {
		value = max(s.low, min(value, s.high))
	}
	switch s.size {
	case 1:
		return append(dst, byte(value))
	case 2:
		return binary.LittleEndian.AppendUint16(dst, uint16(value))
	case 4:
		return binary.LittleEndian.AppendUint32(dst, uint32(value))
	}
	return binary.LittleEndian.AppendUint64(dst, uint64(value))
}

// readInt reads from src, which holds at least s.size bytes.
func (s *scalar) readInt(src []byte) int64 {
	var value int64
	switch s.size {
	case 1:
		value = int64(src[0])
	case 2:
		value = int64(binary.LittleEndian.Uint16(src))
	case 4:
		value = int64(binary.LittleEndian.Uint32(src))
	default:
		return int64(binary.LittleEndian.Uint64(src))
	}
	if value > s.high {
		value += 2 * s.low
	}
	return value
}

// senseKind is the encoding of the values of one SENSE kind.
type senseKind struct {
	scalar
	count int                 // 0 for a kind that does not exist
	scale *[MaxValues]float64 // the value of one step; nil means 1
	wraps bool
}

func (k *senseKind) appendValues(dst []byte, values *[MaxValues]float64) []byte {
	for i, value := range values[:k.count] {
		if k.scale != nil {
			value /= k.scale[i]
		}
		switch {
		case k.float && k.size == 4:
			dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(value)))
		case k.float:
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(value))
		default:
			dst = k.appendInt(dst, int64(math.Round(max(-1<<62, min(value, 1<<62)))), k.wraps)
		}
	}
	return dst
}

// readValues reads from src, which holds at least k.count values.
func (k *senseKind) readValues(src []byte, values *[MaxValues]float64) {
	for i := range k.count {
		switch at := src[i*k.size:]; {
		case k.float && k.size == 4:
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(at)))
		case k.float:
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(at))
		default:
			values[i] = float64(k.readInt(at))
		}
		if k.scale != nil {
			values[i] *= k.scale[i]
		}
	}
}
