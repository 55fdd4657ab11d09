package suggest

import (
	"slices"
	"strings"
	"testing"
)

var known = []string{"id", "kind", "servo", "dc_motor", "calibration"}

func TestMatch(t *testing.T) {
	for name, want := range map[string]string{"Servo": "servo", "DC-Motor": "dc_motor", "dc motor": "dc_motor", "servos": "", "": ""} {
		if got, ok := Match(name, known); got != want || ok != (want != "") {
			t.Errorf("Match(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}

func TestClosest(t *testing.T) {
	for name, want := range map[string]string{
		"kidn": "kind", "knd": "kind", "kinds": "kind", "di": "id", "ID": "id", "callibraton": "calibration",
		"ids": "", "pin": "", "king's": "", "motor_dc": "", "": "",
	} {
		if got, ok := Closest(name, known); got != want || ok != (want != "") {
			t.Errorf("Closest(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
	if got, _ := Closest("line_lefts", []string{"line_lift", "line_left"}); got != "line_left" {
		t.Errorf("of two near names, got %q", got)
	}
}

func TestFix(t *testing.T) {
	for want, known := range map[string][]string{
		`did you mean "servo"?`:                         known,
		"use one of a, b":                               {"a", "b"},
		"there are none to choose from":                 nil,
		"use one of " + strings.Repeat("a, ", 32) + "…": slices.Repeat([]string{"a"}, 33),
	} {
		if got := Fix("sevro", known); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
