//go:build linux

package main

import (
	_ "embed" // for the mqtt.js baseline
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/isaac-tools/isaac-sim/internal/dev/mqttsink"
)

//go:embed mqttjs.js
var mqttJS []byte

func benchFleet(args []string) error {
	alone := flag.Bool("alone", false, "leave the baselines out")
	return withLoad(500, func(l load) error {
		ours, err := l.toSink("isaac-sim", func(url string) []string { return l.simulator("--mqtt", url) })
		if err != nil || *alone {
			l.print(ours)
			return err
		}
		script, err := installMQTTJS(filepath.Dir(l.binary))
		if err != nil {
			return err
		}
		results, count := []result{ours}, strconv.Itoa(l.robots)
		for _, baseline := range []struct {
			name    string
			command []string
		}{
			{"paho", []string{"/proc/self/exe", "paho"}},
			{"mqtt.js", []string{"node", script, hex.EncodeToString(cannedHello), hex.EncodeToString(cannedSense), hex.EncodeToString(cannedEnc)}},
			{"bare writes", []string{"/proc/self/exe", "bare"}},
		} {
			r, err := l.toSink(baseline.name, func(url string) []string { return append(baseline.command, url, count) })
			if err != nil {
				return err
			}
			results = append(results, r)
		}
		l.print(results...)
		fmt.Printf("CPU a message: %.2f of the better of paho and mqtt.js, and %.2f of the bare writes\n",
			float64(ours.cpuPerMessage)/float64(min(results[1].cpuPerMessage, results[2].cpuPerMessage)),
			float64(ours.cpuPerMessage)/float64(results[3].cpuPerMessage))
		return nil
	})(args)
}

func (l load) toSink(name string, command func(url string) []string) (result, error) {
	h := newHost()
	defer h.close()
	sink, err := h.listen()
	if err != nil {
		return result{}, err
	}
	defer sink.Close()
	return l.measure(name, h, command(sink.URL()), nil)
}

// listen makes the host a sink that robots dial.
func (h *host) listen() (*mqttsink.Sink, error) {
	return mqttsink.Listen("127.0.0.1:0", func(session *mqttsink.Session) func([]byte) {
		return h.serve(func(frame []byte) { session.Publish(frame) })
	})
}

func installMQTTJS(folder string) (script string, err error) {
	install := exec.Command("npm", "install", "--silent", "--no-audit", "--no-fund", "--prefix", folder, "mqtt@5")
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("the mqtt.js baseline needs Node and npm (or pass -alone): %w: %s", err, output)
	}
	script = filepath.Join(folder, "mqttjs.js")
	return script, os.WriteFile(script, mqttJS, 0o644)
}
