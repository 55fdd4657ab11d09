package yamlfile

import (
	"fmt"
	"strings"
	"testing"
)

var readers = map[string]func(*Node) any{
	"Str":       func(n *Node) any { return n.Str() },
	"Bool":      func(n *Node) any { return n.Bool() },
	"Int":       func(n *Node) any { return n.Int(-5, 1000) },
	"Quantity":  func(n *Node) any { return n.Quantity("m", 0, 0.35) },
	"Duration":  func(n *Node) any { return n.Duration() },
	"Choice":    func(n *Node) any { return Choice(n, "kind", []string{"servo", "dc_motor"}) },
	"List":      func(n *Node) any { return len(n.List()) },
	"OneOrList": func(n *Node) any { return len(n.OneOrList()) },
	"Require":   func(n *Node) any { return n.Require("id").Str() },
	"Only":      func(n *Node) any { return n.Only("id", "kind") },
}

func read(method, text string) (string, error) {
	var reader Reader
	value := readers[method](reader.Parse("f", []byte("\nkey: "+text)).Get("key"))
	return fmt.Sprint(value), reader.Err()
}

func TestValues(t *testing.T) {
	for _, test := range [][3]string{
		{"Str", "1.20", "1.20"}, {"Str", "~", ""},
		{"Bool", "Yes", "true"}, {"Bool", "'true'", "true"}, {"Bool", "off", "false"},
		{"Int", "'12'", "12"}, {"Int", "010", "10"}, {"Int", "0x10", "16"}, {"Int", "1_000", "1000"}, {"Int", "-5.0", "-5"},
		{"Quantity", "350 mm", "0.35"},
		{"Duration", "0.5 s", "500ms"},
		{"Choice", "DC Motor", "dc_motor"},
		{"OneOrList", "a", "1"}, {"OneOrList", "[a, b]", "2"}, {"OneOrList", "", "0"},
		{"Require", "{id: a}", "a"},
		{"Only", "{id: a}", "true"},
	} {
		if got, err := read(test[0], test[1]); err != nil || got != test[2] {
			t.Errorf("%s of %q is %s, %v; want %s", test[0], test[1], got, err, test[2])
		}
	}
}

func TestWrongValues(t *testing.T) {
	for _, test := range [][3]string{
		{"Str", "[a]", "expected text, found a list"},
		{"Bool", "1", `expected true or false, found "1"`},
		{"Bool", "", "found nothing"},
		{"Int", "1.5", "whole number"},
		{"Int", "1001", "use -5 to 1000"},
		{"Int", "nan", "expected a number"},
		{"Quantity", "1m", "use 0mm to 350mm"},
		{"Quantity", "5", "no unit"},
		{"Duration", "5", "no unit"},
		{"Choice", "sevro", `unknown kind "sevro"; did you mean "servo"?`},
		{"List", "{a: 1}", "expected a list, found a map"},
		{"Require", "{id: }", `"id" is missing`},
		{"Require", "a", "expected a map"},
		{"Only", "{kidn: a}", `unknown key "kidn"; did you mean "kind"?`},
	} {
		_, err := read(test[0], test[1])
		if report := fmt.Sprint(err); !strings.HasPrefix(report, "f:2: ") || !strings.Contains(report, test[2]) {
			t.Errorf("%s of %q gives %s, want %q", test[0], test[1], report, test[2])
		}
	}
}

func TestAnAbsentValueReadsAsZero(t *testing.T) {
	for method, want := range map[string]string{
		"Str": "", "Bool": "false", "Int": "0", "Quantity": "0", "Duration": "0s", "Choice": "",
		"List": "0", "OneOrList": "0", "Require": "", "Only": "true",
	} {
		if got := fmt.Sprint(readers[method](nil)); got != want {
			t.Errorf("%s gives %q, want %q", method, got, want)
		}
	}
}
