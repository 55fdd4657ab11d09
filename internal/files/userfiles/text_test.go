package userfiles

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestIDsAndSkillsAreReadAsWindowsSavesThem(t *testing.T) {
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		save := func(text string) string {
			data, _ := saved.NewEncoder().Bytes([]byte(text))
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			return path
		}
		ids, err := RobotIDs(save(strings.Repeat("ab", 32) + "\r\n" + strings.Repeat("cd", 32) + "\r\n"))
		if err != nil || len(ids) != 2 || ids[0][0] != 0xab || ids[1][31] != 0xcd {
			t.Errorf("%s: ids %x, error %v", name, ids, err)
		}
		const skill = `{"name": "café", "rules": []}`
		if got, err := Skill(save(skill)); err != nil || string(got) != skill {
			t.Errorf("%s: skill %q, error %v", name, got, err)
		}
	}
}
