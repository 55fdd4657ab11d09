package yamlfile

import (
	"fmt"
	"strings"
	"testing"
)

// outline writes a tree on one line, with the line of each key.
func outline(n *Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, outline(item))
	}
	for _, field := range n.Fields {
		parts = append(parts, fmt.Sprintf("%s@%d=%s", field.Key.Text, field.Key.Line, outline(field.Value)))
	}
	inner := strings.Join(parts, " ")
	return map[Kind]string{
		Null: "null", Bool: "bool:" + n.Text, Number: n.Text, String: "'" + n.Text + "'", List: "[" + inner + "]", Map: "{" + inner + "}",
	}[n.Kind]
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "null",
		"# only a comment\n---\n":               "null",
		"\ufeff---\r\na: 1\r\nb: x\r\n---\n":    "{a@2=1 b@3='x'}",
		"[1.20, '1', true, yes, ~, 2024-01-02]": "[1.20 '1' bool:true 'yes' null '2024-01-02']",
		"- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}":    "[{x@1=1 y@1=1} {y@2=2 z@2=2} {x@3=3 y@1=1 z@2=2}]",
		"\t{\n\t\"a\"\n:[1e3, false, null],\n\"<<\": \"\\ud83e\\udd16\"}": "{a@2=[1e3 bool:false null] <<@4='🤖'}",
	} {
		var reader Reader
		root := reader.Parse("f", []byte(text))
		if root == nil {
			t.Errorf("%q: %v", text, reader.Err())
		} else if got := outline(root); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

// doubling makes a file whose aliases expand to 2^levels copies of a value.
func doubling(value string, levels int) string {
	text := "- &a0 " + value + "\n"
	for i := range levels {
		text += fmt.Sprintf("- &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	return text
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

func TestParseRefuses(t *testing.T) {
	for _, test := range []struct{ text, at, want string }{
		{"a: 1\nb:\n\tc: 1", "f:3", "a tab indents"},
		{"a:\n  b: 1\n\tc: 1", "f:3", "a tab indents"},
		{"\ta: 1", "f:1", "a tab indents"},
		{"a: b: c", "f:1", "quote text"},
		{"a: 1\nb: [1, 2\nc: 3", "f:2", "close the ["},
		{"a: 1\nb: {x: 1\nc: 3", "f:2", "close the {"},
		{"a:\n    b: 1\n  c: 2", "f:3", "indentation"},
		{"a: 1\nb: 'open\nc: 2", "f:2", "close the quotation mark"},
		{"a: 1\nb: \"C:\\work\"", "f:2", "single quotes"},
		{"a: 1\nb: *c", "f:2", "define it with &"},
		{"a: 1\nb: Zo\xeb\n", "f:2", "save the file as UTF-8"},
		{"{\n\"b\": \"Zo\xeb\"}", "f:2", "save the file as UTF-8"},
		{"a: 1\r\nb: \x1b", "f:2", "control characters"},
		{"a: 1\na: 2", "f:2", "already on line 1"},
		{"{\"a\": 1,\n\"a\": 2}", "f:2", "already on line 1"},
		{"a: 1\nb: {{port}}", "f:2", "quote a value"},
		{"a: 1\n<<: 5", "f:2", "expected a map"},
		{"a: 1\n---\nb: 2", "f:3", "a second document"},
		{"a: &a [*a]", "f:1", "inside the value that it names"},

		{strings.Repeat("#", MaxBytes+1), "f", "limit of 1 MiB"},
		{nested(maxDepth+1, "1"), "f:1", "limit of 64 levels"},
		{nested(1<<18, "x"), "f:1", "limit of 64 levels"},
		{"- &a " + nested(40, "x") + "\n- " + nested(40, "*a"), "f:2", "limit of 64 levels"},
		{doubling("x", 50), "f:19", "limit of 1000000 values"},
		{doubling(strings.Repeat("x", 1<<16), 10), "f:9", "limit of 16 MiB of text"},
	} {
		var reader Reader
		root := reader.Parse("f", []byte(test.text))
		report := fmt.Sprint(reader.Err())
		if root != nil || !strings.HasPrefix(report, test.at+": ") || !strings.Contains(report, test.want) || strings.Contains(report, "\n") {
			t.Errorf("%.40q gives %s; want %s and %q", test.text, report, test.at, test.want)
		}
	}
}

func TestParseFailsEvenWhenItsProblemIsNotKept(t *testing.T) {
	var reader Reader
	for i := range 2 * maxProblems {
		// Every second problem repeats the one before, and the last find no room.
		for range 2 {
			if reader.Parse(fmt.Sprint(i), []byte("{a: 1, a: 2}")) != nil {
				t.Fatalf("file %d is accepted", i)
			}
		}
	}
	if lines := strings.Split(reader.Err().Error(), "\n"); len(lines) != maxProblems || lines[0] == lines[1] {
		t.Errorf("the report is %q", lines)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("a: &a {b: [1, x]}\nc: {<<: *a}\n"))
	f.Add([]byte(`{"a": [1, true, null, "\u00e9"]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var reader Reader
		if root := reader.Parse("f", data); (root == nil) != (reader.Err() != nil) {
			t.Errorf("the tree is %v, but the error is %v", root, reader.Err())
		}
	})
}
