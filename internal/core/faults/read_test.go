package faults_test

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// What failures and the API show of a fault can be given back, and is that fault.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"{on: usb, do: corrupt, bits: 2, in: crc, dir: to_host, type: [SENSE, ENC], rate: 5%, for: 1.5s}",
		"{on: ble, do: out_of_range, timeout: 1s, name: far}", "{on: host, do: throttle, to: 9600baud, nth: 3, every: 2}",
		"{on: primary, do: inject, frame: {type: LOG, text: hi}}", "{on: usb, do: inject, bytes: a5 5a, dir: to_board}",
		"{on: imu, do: drift, axis: gyro_z, by: 1deg/s, per: 1min}", "{on: ntc, do: bias, by: -2 °C}",
		"{on: left, do: slip}", "{on: cell, do: load, current: 2A}", "{on: head, do: reboot}",
	} {
		f.Add(text)
	}
	scope := faults.Scope{Body: simtest.Body(f, "isaac.yaml"), Profile: protocol.DefaultProfile(), HostLinks: []bodies.Transport{bodies.USBSerial, bodies.BLE}}
	f.Fuzz(func(t *testing.T, text string) {
		fault, err := scope.Parse(text)
		if (fault == nil) == (err == nil) {
			t.Fatalf("%v, %v", fault, err)
		}
		if err != nil || strings.Contains(fault.String(), plaintext.Hidden) {
			return
		}
		again, err := scope.Parse(fault.String())
		if err != nil {
			t.Fatalf("%v cannot be read: %v", fault, err)
		}
		if again.Identity != fault.Identity || again.For != fault.For {
			t.Errorf("%v is read as %v", fault, again)
		}
	})
}
