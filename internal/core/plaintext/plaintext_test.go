package plaintext

import (
	"os/exec"
	"strings"
	"testing"
)

func TestLinesEscapesWhatATerminalWouldActOn(t *testing.T) {
	for text, want := range map[string]string{
		"21 °C\nnext":         "21 °C\nnext",
		"\x1b[2J\r\x00\t":     `\x1b[2J\r\x00\t`,
		"\u202egnp.exe\u009b": `\u202egnp.exe\u009b`,
		"\xff":                "\uFFFD",
	} {
		if got := Lines(text); got != want {
			t.Errorf("Lines(%q) = %q, want %q", text, got, want)
		}
	}
	if got := Line("a\nb"); got != `a\nb` {
		t.Errorf("a line break became %q", got)
	}
}

func TestFileNameIsOneElementAndKeepsARobotsNumber(t *testing.T) {
	for name, want := range map[string]string{
		`../a\b:é-0`:                    "___a_b_é-0",
		strings.Repeat("é", 99) + "-12": strings.Repeat("é", 57) + "-12",
	} {
		if got := FileName(name); got != want {
			t.Errorf("FileName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestAShellSplitsAPrintedLineIntoTheSameWords(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no POSIX shell")
	}
	words := []string{"plain", "", "two words", "it's", `$HOME "a" \n`, "`id`;*", "~", "{a,b}", "-x\n\tit's 100%s \\c é\x1b1", "\xff\u202e"}
	line := Line(ShellLine(append([]string{"printf", "%s|"}, words...)))
	if got, err := exec.Command("sh", "-c", line).Output(); err != nil || string(got) != strings.Join(words, "|")+"|" {
		t.Errorf("%s printed %q, error %v", line, got, err)
	}
}
