package scenario_test

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
)

func onBLE(steps ...string) string {
	return strings.ReplaceAll(script(steps...), "LINK", "ble") + "transport: ble\n"
}

var bleEffects = []effect{
	{"on: ble, do: small_mtu, mtu: 100", []string{"expect: ble.mtu == 100 and ble.acknowledged"}},
	{"on: ble, do: out_of_range", []string{ping, pong("count: 0, for: 1999ms"), "expect: ble.connected", "wait: 1ms", "expect: not ble.connected"}},
	{"on: ble, do: disconnect_mid_frame, type: PONG", []string{ping, "wait: 1ms", "expect: not ble.connected"}},
	{"on: ble, do: drop", []string{ping, pong("count: 0, for: 1s")}},
	{"on: ble, do: duplicate, type: PONG", []string{ping, pong(`count: ">= 2", for: 1s`)}},
	{"on: ble, do: delay, by: 50ms", []string{ping, pong("count: 0, for: 99ms"), pong("within: 110ms")}},
	{"on: ble, do: half_open", []string{ping, pong("count: 0, for: 1s"), "expect: ble.connected"}},
	{"on: ble, do: disconnect", []string{"expect: not ble.connected"}},
	{"on: head, do: reboot", []string{"expect: not ble.connected"}},
}

func TestEachFaultOnAndOffOnBLE(t *testing.T) {
	for _, e := range bleEffects {
		t.Run(e.fault, func(t *testing.T) {
			checkOnAndOff(t, onBLE, e, ping, pong("within: 1ms"), "expect: ble.acknowledged and ble.mtu == 247")
		})
	}
}

func TestAnyHostLinkCanCloseInMidFrame(t *testing.T) {
	for _, link := range []string{"usb", "mqtt"} {
		mustPass(t, onLink(link, "fault: {on: LINK, do: disconnect_mid_frame, type: ENC, nth: 3, down: 1s}",
			encs("2"), "expect: not LINK.connected", "expect: {that: LINK.acknowledged, within: 1s}", encs("50")))
	}
}

func TestRadioFaultsAreRefusedWhereTheyCannotHappen(t *testing.T) {
	for text, want := range map[string]string{
		script("fault: {on: usb, do: small_mtu}"):                     "small_mtu happens only to BLE",
		onLink("uart", "fault: {on: LINK, do: out_of_range}"):         "out_of_range happens only to BLE",
		onLink("uart", "fault: {on: LINK, do: disconnect_mid_frame}"): "uart is a bus",
		script("fault: {on: ble, do: out_of_range}"):                  `add "transport: ble"`,
		onBLE("fault: {on: ble, do: small_mtu, mtu: 22}"):             "23",
	} {
		if _, err := scenario.Load("test.yaml", []byte(text), scenario.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q, for\n%s", err, want, text)
		}
	}
}

func TestABodyWithOnlyBLEUsesIt(t *testing.T) {
	mustPass(t, "body: {boards: [{id: main, transport: ble}]}\nsteps: [expect: ble.acknowledged]")
}
