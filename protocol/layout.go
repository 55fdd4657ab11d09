package protocol

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/suggest"
)

// content is what one slot of a layout holds.
type content uint8

const (
	slotNumber content = iota
	slotPad
	slotCount   // of the items in the varying slot
	slotFixed   // bytes or text of a fixed size
	slotVarying // bytes, text, samples or entries: counted, or to the payload's end

	// Inside an entry:
	slotIndex
	slotKind
	slotValue
)

// slot is one field, count or padding of a layout, as it is on the wire.
type slot struct {
	scalar  // only size is set, unless the slot holds a number
	content content
	field   *Field
}

// layout is the compiled wire form of one message type.
type layout struct {
	slots     []slot
	entry     []slot // of each entry or reading
	fixedSize int    // of all slots but the varying one, optional ones included
	entrySize int    // without a reading's value
	maxCount  int    // what the count slot holds; unlimited without one
	counted   bool
	capacity  int // the most items of the varying slot that fit a frame
}

const (
	countName = "count"
	padName   = "pad"
)

var wireTypes = map[Class]string{ClassBytes: "bytes", ClassCBOR: "bytes", ClassText: "char", ClassPCM: "pcm16"}

var slotPattern = regexp.MustCompile(`^\s*(\w+)(\[\s*(\d*)\s*\])?(?:\s+(\w+))?\s*$`)

// slotText is one item of a layout, such as "char[16] board_id", taken apart.
type slotText struct {
	wireType, name string
	size           int // in brackets; 0 if there is none
}

func parseSlot(item string) (slotText, error) {
	match := slotPattern.FindStringSubmatch(item)
	if match == nil {
		return slotText{}, fmt.Errorf("cannot read %q; write a type and a name, like \"u16 total\" or \"char[16] board_id\"", item)
	}
	parsed := slotText{wireType: strings.ToLower(match[1]), name: match[4]}
	if match[3] != "" {
		size, err := strconv.Atoi(match[3])
		if err != nil || size < 1 || size > MaxPayload {
			return parsed, fmt.Errorf("the size in %q is not from 1 to %d", item, MaxPayload)
		}
		parsed.size = size
	}
	return parsed, nil
}

func (s slotText) integer() (scalar, error) {
	if integer, ok := scalars[s.wireType]; ok && !integer.float && s.size == 0 {
		return integer, nil
	}
	names := slices.DeleteFunc(ScalarNames(), func(name string) bool { return scalars[name].float })
	return scalar{}, fmt.Errorf("%s needs an integer type before it; use one of %s", s.name, suggest.Join(names))
}

// padding returns the slot of "pad[3]", "pad" or "u16 pad".
func (s slotText) padding() (slot, bool) {
	if s.wireType != padName && s.name != padName {
		return slot{}, false
	}
	return slot{content: slotPad, scalar: scalar{size: max(1, s.size) * max(1, scalars[s.wireType].size)}}, true
}

func newLayout() *layout { return &layout{maxCount: math.MaxInt, capacity: MaxPayload} }

func (l *layout) has(c content) bool {
	return slices.ContainsFunc(l.slots, func(s slot) bool { return s.content == c })
}

func (l *layout) holds(field *Field) bool {
	return slices.ContainsFunc(l.slots, func(s slot) bool { return s.field == field })
}

// add appends one slot, unless that would make the layout ambiguous.
func (l *layout) add(next slot) error {
	switch {
	case l.has(slotVarying) && !l.counted:
		return errors.New("nothing can follow a field that runs to the end of the payload; move that field last, or put a count before it")
	case next.content == slotCount && l.counted:
		return errors.New("count is in the layout twice")
	case next.field != nil && l.holds(next.field):
		return fmt.Errorf("%s is in the layout twice", next.field.Name)
	case next.content == slotCount:
		l.counted, l.maxCount = true, int(min(next.high, math.MaxInt32))
	}
	l.slots = append(l.slots, next)
	l.fixedSize += next.size
	return nil
}

// addItem compiles one item of the layout of type t.
func (l *layout) addItem(t Type, item string) error {
	parsed, err := parseSlot(item)
	if err != nil {
		return err
	}
	if pad, ok := parsed.padding(); ok {
		return l.add(pad)
	}
	if parsed.name == "" && parsed.wireType == "pcm16" {
		parsed.name = "pcm"
	}
	next := slot{content: slotCount}
	if parsed.name != countName {
		if next.field, err = fieldNamed(t, parsed.name); err != nil {
			return err
		}
		next.content = slotNumber
	}
	if next.field == nil || next.field.Class == ClassNumber {
		if next.scalar, err = parsed.integer(); err != nil {
			return err
		}
		return l.add(next)
	}
	switch wireType, isPlain := wireTypes[next.field.Class]; {
	case !isPlain:
		return fmt.Errorf("%s is a list; write it like {entries: [u8 %s, …]}", parsed.name, indexName(next.field))
	case parsed.wireType != wireType || parsed.size > 0 && next.field.Class == ClassPCM:
		return fmt.Errorf("%s has the wrong type; write \"%s %s\"", parsed.name, wireType, parsed.name)
	case parsed.size > 0:
		next.content, next.size = slotFixed, parsed.size
	default:
		next.content = slotVarying
	}
	return l.add(next)
}

func fieldNamed(t Type, name string) (*Field, error) {
	names := []string{countName, padName}
	for _, field := range t.Fields() {
		if field.Name == name {
			return field, nil
		}
		names = append(names, field.Name)
	}
	return nil, fmt.Errorf("%s has no field %q; %s", t, name, suggest.Fix(name, names))
}

func indexName(list *Field) string {
	if list.Class == ClassReadings {
		return "sensor_idx"
	}
	return "actuator_idx"
}

// addEntries compiles the layout of each item of type t's list.
func (l *layout) addEntries(t Type, items []string) error {
	at := slices.IndexFunc(t.Fields(), func(f *Field) bool { return f.valueName != "" })
	if at < 0 {
		return fmt.Errorf("%s has no entries", t)
	}
	list := t.Fields()[at]
	missing := map[string]content{indexName(list): slotIndex, list.valueName: slotValue}
	if list.Class == ClassReadings {
		missing["kind"] = slotKind
	}
	all := slices.Sorted(maps.Keys(missing))
	for _, item := range items {
		parsed, err := parseSlot(item)
		if err != nil {
			return err
		}
		next, isPad := parsed.padding()
		if !isPad {
			if next, err = entrySlot(list, parsed, missing, all); err != nil {
				return err
			}
		}
		l.entry = append(l.entry, next)
		l.entrySize += next.size
	}
	if len(missing) > 0 {
		return fmt.Errorf("an entry of %s lacks %s", t, suggest.Join(slices.Sorted(maps.Keys(missing))))
	}
	return l.add(slot{content: slotVarying, field: list})
}

// entrySlot compiles one part of an entry, and takes it out of missing.
func entrySlot(list *Field, parsed slotText, missing map[string]content, all []string) (next slot, err error) {
	bare := parsed.name == ""
	if bare {
		parsed.name = parsed.wireType
	}
	c, ok := missing[parsed.name]
	if !ok {
		return next, fmt.Errorf("an entry holds %s, once each; found %q", suggest.Join(all), parsed.name)
	}
	delete(missing, parsed.name)
	next.content = c
	if c != slotValue || list.Class != ClassReadings {
		next.scalar, err = parsed.integer()
	} else if _, kindFollows := missing["kind"]; kindFollows || !bare {
		err = errors.New("a reading's value takes its type from sense_kinds; write plain \"value\", after the kind")
	}
	return next, err
}

// finish checks the complete layout, and computes its capacity.
func (l *layout) finish() error {
	switch {
	case l.counted && !l.has(slotVarying):
		return errors.New("count has nothing after it to count; remove it, or add the entries")
	case l.fixedSize+l.entrySize > MaxPayload:
		return fmt.Errorf("the layout needs %d bytes, and a frame holds %d", l.fixedSize+l.entrySize, MaxPayload)
	}
	for _, s := range l.slots {
		if s.content == slotVarying {
			l.capacity = max(1, min((MaxPayload-l.fixedSize)/l.itemSize(s.field), l.maxCount))
		}
	}
	return nil
}
