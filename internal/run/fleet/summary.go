package fleet

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/framespec"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/transport/bluez"
	"github.com/isaac-tools/isaac-sim/internal/transport/ptyport"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// maxListed is how many robots of each body the summary spells out.
const maxListed = 3

// Summary is the text that starts a run: what is running where, and what to do
// next. profileFile is "" for the default profile, and hostFlags are what
// `isaac-sim host` needs beside an address.
func (f *Fleet) Summary(profileFile string, hostFlags []string) string {
	var text strings.Builder
	row := func(label, value string) { writeRow(&text, label, value) }
	for first := 0; first < len(f.options.Robots); {
		body, count := f.options.Robots[first].Body, 0
		for first+count < len(f.options.Robots) && f.options.Robots[first+count].Body == body {
			count++
		}
		fmt.Fprintln(&text, describeBody(body, count))
		row("actuators", numbered(framespec.PartNames(body, 0).Actuators))
		row("sensors", numbered(framespec.PartNames(body, 0).Sensors))
		row("body hash", f.Ready.Robots[first].BodyHash)
		for _, robot := range f.Ready.Robots[first : first+min(count, maxListed)] {
			if count > 1 {
				fmt.Fprintln(&text, robot.Name)
			}
			robot.writeRows(&text)
		}
		if count > maxListed {
			fmt.Fprintf(&text, "… and %d more; --ready-file lists them all\n", count-maxListed)
		}
		first += count
	}
	fmt.Fprintln(&text, "this run")
	row("broker", f.Ready.Broker)
	row("dialling", f.Ready.MQTT)
	row("dashboard", f.Ready.HTTP)
	row("profile", cmp.Or(profileFile, "the default, with assumed type ids and layouts: see `isaac-sim profile`"))
	row("seed", fmt.Sprint(f.Ready.Seed))
	if f.Ready.BLEBus != "" {
		fmt.Fprintf(&text, "\nPoint your Bluetooth client at the simulated BlueZ:\n  export %s=%s\n", bluez.BusVariable, plaintext.ShellWord(f.Ready.BLEBus))
	}
	fmt.Fprintf(&text, "%s\nCtrl-C stops the run.\n", f.nextStep(hostFlags))
	return plaintext.Lines(text.String())
}

// Summary says where the ports are.
func (p *Ports) Summary() string {
	var text strings.Builder
	p.Ready.Robots[0].writeRows(&text)
	writeRow(&text, "broker", p.Ready.Broker)
	writeRow(&text, "dialling", p.Ready.MQTT)
	writeRow(&text, "ble bus", p.Ready.BLEBus)
	return text.String()
}

func (r *ReadyRobot) writeRows(text *strings.Builder) {
	writeRow(text, "serial", r.PTY)
	writeRow(text, "tcp", r.TCP)
	writeRow(text, "mqtt up", r.Up)
	writeRow(text, "mqtt down", r.Down)
	writeRow(text, "ble", r.BLEAddress)
}

// writeRow leaves out a row with no value.
func writeRow(text *strings.Builder, label, value string) {
	if value != "" {
		fmt.Fprintf(text, "  %-10s %s\n", label, plaintext.Line(value))
	}
}

func describeBody(body *bodies.Body, count int) string {
	source := body.File
	if body.BuiltIn {
		source = "the built-in " + source
	}
	if count == 1 {
		return fmt.Sprintf("%s: 1 robot from %s", body.Name, source)
	}
	return fmt.Sprintf("%s: %d robots from %s", body.Name, count, source)
}

func numbered(names []string) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = fmt.Sprintf("%d %s", i, name)
	}
	return strings.Join(items, ", ")
}

func (f *Fleet) nextStep(hostFlags []string) string {
	var advice string
	var args []string
	switch robot := f.Ready.Robots[0]; {
	case robot.PTY != "":
		advice, args = fmt.Sprintf("Open the serial port from your host (%d baud, 8N1)", protocol.Baud), []string{"--port", robot.PTY}
		if ptyport.Hint != "" {
			advice = ptyport.Hint + "\nOpen the serial port from your host"
		}
	case robot.TCP != "":
		advice, args = "Connect your host to the TCP port", []string{"--tcp", robot.TCP}
	case robot.Up == "": // BLE alone, which `isaac-sim host` does not speak
		return ""
	default:
		advice, args = "Subscribe your host to "+protocol.UpTopic("+"), []string{"--mqtt", cmp.Or(f.Ready.Broker, f.Ready.MQTT)}
	}
	args = append(args, hostFlags...)
	return "\n" + advice + ", or drive with the arrow keys from another terminal:\n  isaac-sim host " + plaintext.ShellLine(args)
}
