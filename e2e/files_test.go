package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

// writtenFile is a clean file, with a command that shows how it was read.
type writtenFile struct {
	clean    string
	command  string // before the file's path
	probe    string // a scenario that the command runs
	want     string // a pattern for the output
	respelt  [][2]string
	mistakes []fileMistake
}

// fileMistake is an edit, and a pattern for the line and cause that it gives.
type fileMistake struct{ old, new, want string }

var writtenFiles = map[string]writtenFile{
	"body": {
		clean: `name: Zoë
boards:
  - {id: main}
  - {id: arm}
buses:
  - {id: link, type: uart, peer: arm, baud: 9600}
actuators:
  - {id: cou, kind: servo}
  - {id: épaule, kind: servo}
sim:
  boards: {main: {revision: "1.1"}}
  gauge: {period: 500ms}
`,
		command: "check", want: `(?s)hash 0x\w{64}.*1\.1.*épaule.*`,
		respelt: [][2]string{
			{"9600", `"9600"`}, {`"1.1"`, "1.1"}, {"500ms", "500 ms"}, {"500ms", "0.5s"}, {"servo", "Servo"}, {"uart", "UART"},
			{"{id: cou, kind: servo}\n  - {id: épaule, kind: servo}", "&neck {id: cou, kind: servo}\n  - {<<: *neck, id: épaule}"},
		},
		mistakes: []fileMistake{
			{"épaule", "cou", `9: the id "cou" is already used`},
			{"500ms", "500", "12: 500 has no unit"},
			{"name: Zoë", "extends: a file.yaml", "1: extends makes a cycle"},
			{"actuators:", "  - {id: again, type: uart, peer: arm}\nactuators:", `7: the bus "again" makes a cycle`},
			{"peer: arm, ", "", `4: the secondary board "arm" has no bus`},
			{"id: main", "id: " + strings.Repeat("m", 17), "3: .* HELLO holds 16"},
			{"sim:", strings.Repeat("  - {id: a, kind: servo}\n", 255) + "sim:", "264: there are 257 actuators"},
			{"id: cou", "id:\u00a0cou", "8: .*no-break space"},
			{"name:", "name\u00a0:", "1: .*no-break space"},
		},
	},
	"world": {
		clean: `walls:
  - {size: [3m, 2m]}
  - {size: [3m, 2m], angle: 90deg}
starts:
  - {at: [0, 50cm]}
shared: false
`,
		command: "test probe.yaml --world", want: "^ok",
		probe: "body: isaac\nsteps: [wait: 100ms, expect: 0.499 < pose.y < 0.501, expect: 0.85 < front.value < 1]",
		respelt: [][2]string{
			{"[0,", `["0",`}, {"50cm", "0.5 m"}, {"false", "'No'"},
			{"{size: [3m, 2m]}\n  - {size: [3m, 2m],", "&room {size: [3m, 2m]}\n  - {<<: *room,"},
		},
		mistakes: []fileMistake{{"50cm", "50", "5: 50 has no unit"}},
	},
	"scenario": {
		clean: `name: Zoë
steps:
  - send: {type: PING, t_ms: 7}
  - send: {type: PING, t_ms: 8}
  - expect: {frame: {type: PONG, t_ms: 8}}
  - expect: {frame: ENC, count: 25, for: 500ms}
body: isaac
revision: "1.2"
`,
		command: "test", want: "^ok .*Zoë",
		respelt: [][2]string{
			{"25", `"25"`}, {"8}", "'8'}"}, {`"1.2"`, "1.2"}, {"500ms", "500 ms"}, {"500ms", "0.5s"}, {"PING", "Ping"},
			{"{type: PING, t_ms: 7}\n  - send: {type: PING,", "&ping {type: PING, t_ms: 7}\n  - send: {<<: *ping,"},
		},
		mistakes: []fileMistake{{"500ms", "500", "6: 500 has no unit"}},
	},
	"profile": {
		clean: `types:
  HELLO: 129
sense_roles:
  line: {scale: 1023}
  light: {scale: 1023}
stream_hz: 20
board_ping: 500ms
`,
		command: "test probe.yaml --profile", want: "^ok",
		probe: "body: isaac\nsteps: [wait: 10ms, expect: {frame: ENC, count: 20, for: 1s}, expect: {frame: PING, dir: to_host, count: 4, for: 2s}]",
		respelt: [][2]string{
			{"20", `"20"`}, {"129", "'0x81'"}, {"500ms", "500 ms"}, {"500ms", "0.5s"}, {"HELLO", "Hello"},
			{"{scale: 1023}\n  light: {scale: 1023}", "&raw {scale: 1023}\n  light: {<<: *raw}"},
		},
		mistakes: []fileMistake{{"500ms", "500", "7: 500 has no unit"}, {"129", "2", "2: HELLO and HELLO_ACK both have the code 2"}},
	},
}

// output runs the file's command on some text, at a path with spaces and an accent.
func (f writtenFile) output(t *testing.T, text string) (output string, status int) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "Zoë's files")
	path, probe := filepath.Join(folder, "a file.yaml"), filepath.Join(folder, "probe.yaml")
	if err := cmp.Or(os.Mkdir(folder, 0o700), os.WriteFile(path, []byte(text), 0o600), os.WriteFile(probe, []byte(f.probe), 0o600)); err != nil {
		t.Fatal(err)
	}
	args := append(strings.Fields(f.command), path)
	if f.probe != "" {
		args[1] = probe
	}
	p := start(t, exec.Command("isaac-sim", args...))
	<-p.exited
	return strings.ReplaceAll(p.text(), folder, ""), p.ProcessState.ExitCode()
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	for kind, file := range writtenFiles {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			tree := framespec.ReadTree(new(yamlfile.Reader).Parse("", []byte(file.clean)), nil)
			forms := []string{
				file.clean, strings.ReplaceAll(file.clean, "\n", "\r\n"), "\ufeff" + file.clean, "---\n" + file.clean,
				string(transporttest.Must(json.MarshalIndent(tree, "", "\t"))(t)),
			}
			for _, edit := range file.respelt {
				if !strings.Contains(file.clean, edit[0]) {
					t.Fatalf("the clean file has no %q", edit[0])
				}
				forms = append(forms, strings.ReplaceAll(file.clean, edit[0], edit[1]))
			}
			var want string
			for _, text := range forms {
				output, status := file.output(t, text)
				got := regexp.MustCompile(file.want).FindString(output)
				if want = cmp.Or(want, got); status != 0 || got == "" || got != want {
					t.Errorf("%q gives status %d:\n%s\nwant %s", text, status, output, cmp.Or(want, file.want))
				}
			}
		})
	}
}

func TestMistakesGiveFileLineAndCause(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := range 20 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for kind, file := range writtenFiles {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			last := strings.Count(file.clean, "\n") + 1
			firstKey, _, _ := strings.Cut(file.clean, ":")
			atEnd := func(text, want string) fileMistake { return fileMistake{file.clean, file.clean + text, want} }
			for _, mistake := range append([]fileMistake{
				atEnd(firstKey+": again", fmt.Sprintf("%d: the key %q is already on line 1", last, firstKey)),
				atEnd("more:\n\tkey: 1", fmt.Sprintf("%d: a tab indents", last+1)),
				atEnd("more:\u00a01\nkey: 1", fmt.Sprintf("%d: .*no-break space", last)),
				atEnd("more:\n\u00a0\u00a0key: 1", fmt.Sprintf("%d: .*no-break space", last+1)),
				atEnd("more: "+strings.Repeat("[", 65)+strings.Repeat("]", 65), fmt.Sprintf("%d: .*limit of 64 levels", last)),
				atEnd(aliases, `\d+: .*limit of 1000000 values`),
				atEnd(strings.Repeat("#", yamlfile.MaxBytes), " .*limit of 1 MiB"),
			}, file.mistakes...) {
				output, status := file.output(t, strings.Replace(file.clean, mistake.old, mistake.new, 1))
				if status != 2 || !regexp.MustCompile(`a file\.yaml:`+mistake.want).MatchString(output) {
					t.Errorf("want status 2 and %s, got %d and %.400s", mistake.want, status, output)
				}
			}
		})
	}
}
