// Package hosts lists and builds the real host programs in e2e/testdata/hosts,
// for the tests and the benchmark of virtual time.
package hosts

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
)

// Link is how a host reaches its robots.
type Link string

// The links. A host with its own broker runs it at the address in {mqtt}.
const (
	PTY       Link = "pty"
	TCP       Link = "tcp"
	Broker    Link = "broker"
	OwnBroker Link = "own-broker"
)

// Host is one program on one link.
type Host struct {
	Name string
	Link Link
	// Random is true if the speeds that it drives at come from its runtime's random numbers.
	Random bool

	program program
}

// program returns the first words of a host's command. It builds into folder, if it must.
type program func(folder string) ([]string, error)

// The hosts that tests also use by themselves.
var (
	Example = Host{"python-select", PTY, false, python("../../../examples/host.py")}
	Asyncio = Host{"python-asyncio", PTY, true, python("with_asyncio.py")}
	Paho    = Host{"paho", Broker, true, pahoHost}
	Dock    = Host{"dock", PTY, true, python("../../../examples/dock.py")}
)

// All are the hosts that pass spin.yaml.
var All = []Host{
	Example,
	{"python-select", TCP, false, Example.program},
	Asyncio,
	{"python-asyncio", TCP, true, Asyncio.program},
	{"python-threads", PTY, true, python("with_threads.py")},
	{"node", PTY, true, nodeHost},
	{"node", TCP, true, nodeHost},
	{"rust-tokio", PTY, true, rust("with_tokio")},
	{"rust-threads", PTY, true, rust("with_threads")},
	{"go", PTY, true, goHost},
	{"go", OwnBroker, true, goHost},
	{"c-timerfd", PTY, true, c("with_timerfd")},
	{"c-vtime", PTY, true, c("with_vtime")},
	{"shell", PTY, false, script("wrapper.sh", Example.program)},
	Paho,
	{"paho-mosquitto", OwnBroker, true, script("with_mosquitto.sh", pahoHost, mosquitto)},
}

// Awkward returns the host that is a class of awkward.py.
func Awkward(kind string) Host { return Host{kind, PTY, true, python("awkward.py", kind)} }

func (h Host) String() string { return h.Name + "/" + string(h.Link) }

// Arguments returns what follows the flags of `isaac-sim test` to run the host, after building it in folder.
// freeAddress is for a host with its own broker. If a tool is not installed, the error is a MissingError.
func (h Host) Arguments(folder, freeAddress string) ([]string, error) {
	words, err := h.program(folder)
	arguments := []string{"--"}
	if h.Link == OwnBroker {
		arguments = []string{"--mqtt", "tcp://" + freeAddress, "--"}
	}
	port := map[Link]string{PTY: "{pty}", TCP: "socket://{tcp}", Broker: "{mqtt}", OwnBroker: "{mqtt}"}[h.Link]
	return append(append(arguments, words...), port, "{body_hash}"), err
}

// MissingError names the Debian package that a host needs.
type MissingError struct{ Package string }

func (e MissingError) Error() string { return e.Package + " is not installed" }

// Path returns the absolute path of a file in e2e/testdata/hosts.
func Path(name string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "../../../../e2e/testdata/hosts", name)
}

// require reports a package as missing if a command fails.
func require(debianPackage, name string, args ...string) error {
	if exec.Command(name, args...).Run() != nil {
		return MissingError{debianPackage}
	}
	return nil
}

// interpreter is the Python that sees Debian's packages.
const interpreter = "/usr/bin/python3"

var hasPyserial = sync.OnceValue(func() error { return require("python3-serial", interpreter, "-c", "import serial") })

func python(file string, args ...string) program {
	return func(string) ([]string, error) {
		return append([]string{interpreter, Path(file)}, args...), hasPyserial()
	}
}

func pahoHost(folder string) ([]string, error) {
	if err := require("python3-paho-mqtt", interpreter, "-c", "import paho.mqtt.client"); err != nil {
		return nil, err
	}
	return python("with_paho.py")(folder)
}

func mosquitto(string) ([]string, error) {
	return nil, require("mosquitto", "sh", "-c", "PATH=$PATH:/usr/sbin command -v mosquitto")
}

// script is a shell script that starts other programs.
func script(file string, starts ...program) program {
	return func(folder string) ([]string, error) {
		for _, started := range starts {
			if _, err := started(folder); err != nil {
				return nil, err
			}
		}
		return []string{Path(file)}, nil
	}
}

func nodeHost(string) ([]string, error) {
	return []string{"node", Path("node.js")}, require("nodejs", "node", "--version")
}

// building lets one compiler run at a time, since hosts share binaries.
var building sync.Mutex

// build runs a compiler in a folder of e2e/testdata/hosts, and returns the command of the binary that it makes.
func build(source, binary, compiler string, args ...string) ([]string, error) {
	building.Lock()
	defer building.Unlock()
	command := exec.Command(compiler, args...)
	command.Dir = Path(source)
	if output, err := command.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return []string{binary}, nil
}

func goHost(folder string) ([]string, error) {
	binary := filepath.Join(folder, "go-host")
	return build("go", binary, "go", "build", "-buildvcs=false", "-o", binary)
}

func c(name string) program {
	return func(folder string) ([]string, error) {
		if err := require("gcc", "gcc", "--version"); err != nil {
			return nil, err
		}
		binary := filepath.Join(folder, name)
		return build("c", binary, "gcc", "-O2", "-o", binary, name+".c")
	}
}

// rust builds beside the source, where the crates stay compiled from one run to the next.
func rust(name string) program {
	return func(string) ([]string, error) {
		for _, crate := range []string{"tokio", "rand"} {
			if found, _ := filepath.Glob("/usr/share/cargo/registry/" + crate + "-[0-9]*"); found == nil {
				return nil, MissingError{"librust-" + crate + "-dev"}
			}
		}
		if err := require("cargo", "cargo", "--version"); err != nil {
			return nil, err
		}
		return build("rust", Path("rust/target/release/"+name), "cargo", "build", "--release", "--offline", "--target-dir", "target")
	}
}
