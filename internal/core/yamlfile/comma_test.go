package yamlfile

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"
)

func TestANumberThatACommaSplitsIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{id: front, rate_hz: 12,5}":         "write 12.5,",
		"{a: 1,5, b: 1,5}":                   "write 1.5,",
		`{"rate_hz": 12,5}`:                  "write 12.5,",
		"{x: -0,125 m}":                      "write -0.125,",
		"{mass: 1,200g}":                     "write 1200 or 1.200,",
		"{baud: 1,000,000, id: a}":           "write 1000000,",
		"{mass: 1,200.5g}":                   "write 1200.5,",
		"{that: voltage > 3,5, within: 1s}":  "write 3.5,",
		"[wait: 1,5s]":                       "write 1.5,",
		"[é > 3,5]":                          "write 3.5,",
		"[0,5m, 2m]":                         "write 0.5,",
		"[0,5m,2m]":                          "write 0.5,",
		"[1,5m]":                             "write 1.5,",
		"[0,25, 1]":                          "write 0.25,",
		"[1,000]":                            "write 1000 or 1.000,",
		"a:\n- {b: [[1m, 2m], [1m, 2,5 m]]}": "write 2.5,",
	} {
		var reader Reader
		root := reader.Parse("f", []byte("# a comment\n"+text))
		if report := fmt.Sprint(reader.Err()); root != nil || !strings.Contains(report, want) || strings.Contains(report, "\n") {
			t.Errorf("%s gives %s; want one problem, with %q", text, report, want)
		}
	}
}

func TestCommasBetweenItemsNeedNoSpaces(t *testing.T) {
	for _, text := range []string{
		"[1,2]", "[1,2,3]", "[0,5m]", "[1m,2m]", "[0.5,1.5, 2]", "[[0,0], [1,2]]", "[1,2,\n 3,4]", "[1,0x10, 2]", "[01,02]",
		"[a1,2b, c]", "[{a: 1},2]", "{0: 1,2: 3}", "{a: 1,b: 2}", "{text: '1,5'}", "{a: x, 5}", "text: 1,5",
	} {
		var reader Reader
		if reader.Parse("f", []byte("# a comment\n"+text)) == nil {
			t.Errorf("%s: %v", text, reader.Err())
		}
	}
}

func TestAPlainNumberWithACommaGetsTheSameAdvice(t *testing.T) {
	var reader Reader
	reader.Parse("f", []byte("count: 1,000")).Get("count").Int(0, 1e6)
	if report := fmt.Sprint(reader.Err()); !strings.Contains(report, "write 1000 or 1.000") {
		t.Error(report)
	}
}

func TestJSONInUTF16IsReadAsJSON(t *testing.T) {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + `{"a": "\ud83e\udd16"}`)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	var reader Reader
	if got := reader.Parse("f", data).Get("a").Str(); got != "🤖" {
		t.Errorf("read %q, error %v", got, reader.Err())
	}
}

func TestAFileInUTF16IsNeverCutToFitTheLimit(t *testing.T) {
	files := fstest.MapFS{"f": {Data: []byte("\xff\xfe" + strings.Repeat("#\x00", MaxBytes))}}
	data, err := ReadFile(files, "f")
	var reader Reader
	if reader.Parse("f", data); err != nil || !strings.Contains(fmt.Sprint(reader.Err()), "limit of 1 MiB") {
		t.Error(err, reader.Err())
	}
}
