package decode

import (
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/frametext"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// timeField has a column of its own, to plot against.
const timeField = "t_ms"

func csvHeader(input Input) string {
	const columns = ",dir,type,seq," + timeField + ",name,value,text\n"
	if input == Raw {
		return "offset" + columns
	}
	return "host_t_ms" + columns
}

// formulaStart allows for spreadsheets that split cells at semicolons, and so
// take no notice of our quotes.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+@-])`)

// convertible is text that a spreadsheet would turn into a number, a date or a boolean.
var convertible = regexp.MustCompile(`(?i)^\s*(?:\.?\d[\d.,:/%e +-]*|true|false|` +
	`(?:jan|feb|mar|march|apr|april|may|june?|july?|aug|sept?|oct|nov|dec)[ /-]?\d+)\s*$`)

// csvName is csvCell for a name or other text, which must also stay as it is written.
func csvName(name string) string {
	if convertible.MatchString(name) {
		name = "'" + name
	}
	return csvCell(name)
}

// csvCell makes text one cell, which no spreadsheet takes for a formula.
func csvCell(text string) string {
	if text = plaintext.Line(text); strings.ContainsAny(text, "=+-@") {
		text = formulaStart.ReplaceAllString(text, "$1'$2")
	}
	if strings.ContainsAny(text, `,;"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// rows gathers one frame's rows. A name is a cell already.
type rows struct{ out, prefix []byte }

// begin starts a row, up to its value column.
func (r *rows) begin(name string) []byte {
	return append(append(append(r.out, r.prefix...), name...), ',')
}

func (r *rows) integer(name string, value int64) {
	r.out = append(strconv.AppendInt(r.begin(name), value, 10), ",\n"...)
}

func (r *rows) float(name string, value float64) {
	r.out = r.begin(name)
	if isFinite(value) {
		r.out = appendFloat(r.out, value)
	}
	r.out = append(r.out, ",\n"...)
}

func (r *rows) text(name, text string) {
	r.out = append(append(append(r.begin(name), ','), csvName(text)...), '\n')
}

// bytes writes hex with a 0x prefix, so that hex such as 12e4 is not read as a number.
func (r *rows) bytes(name string, value []byte) { r.text(name, "0x"+hex.EncodeToString(value)) }

// appendCSV writes a row for each value, or one row for a frame that has none.
func (f *formatter) appendCSV(dst []byte, item *Item) []byte {
	c := f.read(item)
	var fields []*protocol.Field
	if c.problem == nil {
		fields = protocol.TypeOf(c.message).Fields()
	}
	place := item.Offset
	if item.Input == Recording {
		place = int64(item.HostTimeMs)
	}
	f.prefix = append(append(appendInt(f.prefix[:0], place), f.directions[item.Frame.ID()]...), ',')
	f.prefix = appendInt(append(append(f.prefix, f.typeNames[item.Frame.ID()]...), ','), int64(item.Frame.Seq()))
	if len(fields) > 0 && fields[0].Name == timeField {
		f.prefix, fields = frametext.AppendNumber(f.prefix, f.profile, fields[0], c.message), fields[1:]
	}
	f.prefix = append(f.prefix, ',')
	r := rows{dst, f.prefix}
	if item.Skipped > 0 {
		r.integer("skipped_before", item.Skipped)
	}
	if c.problem != nil {
		r.text("error", c.problem.Error())
		if c.payload != nil {
			r.bytes("payload", c.payload)
		}
		if c.damage != nil {
			r.damage(c.damage)
		}
	}
	for _, field := range fields {
		if field.In(c.message) {
			f.addField(&r, field, &c)
		}
	}
	if unread := f.unread.count(item.Frame); unread > 0 {
		r.integer(unreadKey, int64(unread))
	}
	if payload := item.Frame.Payload(); f.showsHex && len(payload) > 0 {
		if f.mayShowHex(item.Frame) {
			r.bytes(hexKey, payload)
		} else {
			r.text(hexKey, plaintext.Hidden)
		}
	}
	if len(r.out) == len(dst) {
		r.text("", "")
	}
	return r.out
}

func (f *formatter) addField(r *rows, field *protocol.Field, c *content) {
	switch name, m := fieldName(field), c.message; field.Class {
	case protocol.ClassNumber:
		if field.Table != nil {
			r.out = append(append(appendInt(r.begin(name), field.Int(m)), csvCell(string(frametext.AppendNumber(nil, f.profile, field, m)))...), '\n')
		} else {
			r.out = append(frametext.AppendNumber(r.begin(name), f.profile, field, m), ",\n"...)
		}
	case protocol.ClassText:
		r.text(name, string(field.Bytes(m)))
	case protocol.ClassBytes:
		if value := field.Bytes(m); len(value) > 0 {
			r.bytes(name, value)
		}
	case protocol.ClassCBOR:
		for _, key := range slices.Sorted(maps.Keys(c.tree)) {
			r.tree(key, c.tree[key])
		}
	case protocol.ClassPCM:
		for _, sample := range *field.PCM(m) {
			r.integer(name, int64(sample))
		}
	case protocol.ClassEntries:
		for _, entry := range *field.Entries(m) {
			r.integer(frametext.PartName(f.csvNames.Actuators, entry.Index), int64(entry.Value))
		}
	case protocol.ClassReadings:
		for _, reading := range *field.Readings(m) {
			r.reading(frametext.PartName(f.csvNames.Sensors, reading.Index), reading.Values[:f.profile.ValueCount(reading.Kind)])
		}
	}
}

func (r *rows) damage(damage *frametext.Damage) {
	r.bytes("header", damage.Header)
	r.text("crc_received", damage.Received)
	r.text("crc_expected", damage.Expected)
	if damage.Slip != "" {
		r.text("slip", damage.Slip)
	}
}

// reading names several values imu[0], imu[1] and so on.
func (r *rows) reading(name string, values []float64) {
	if len(values) == 1 {
		r.float(name, values[0])
		return
	}
	stem := strings.TrimSuffix(name, `"`)
	var room [64]byte
	for i, value := range values {
		cell := append(append(append(room[:0], stem...), '[', '0'+byte(i), ']'), name[len(stem):]...)
		r.float(string(cell), value)
	}
}

// tree names each value by its path, such as imu.gyro_offset[0].
func (r *rows) tree(path string, value any) {
	switch value := value.(type) {
	case protocol.Tree:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			r.tree(path+"."+key, value[key])
		}
	case []any:
		for i, child := range value {
			r.tree(path+"["+strconv.Itoa(i)+"]", child)
		}
	case []byte:
		r.bytes(csvName(path), value)
	case float64:
		r.float(csvName(path), value)
	case int64, uint64:
		r.out = fmt.Appendf(r.begin(csvName(path)), "%d,\n", value)
	case bool:
		r.out = fmt.Appendf(r.begin(csvName(path)), ",%t\n", value)
	default:
		text, _ := leafText(value)
		r.text(csvName(path), text)
	}
}
