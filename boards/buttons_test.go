package boards_test

import (
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
)

// panelBody is the Isaac head with its buttons on a secondary.
const panelBody = `
extends: isaac
boards: [{id: panel}]
buses: [{id: link, type: uart, board: head, peer: panel}]
sensors: [{id: talk, board: panel}, {id: a, board: panel}, {id: b, board: panel}]`

func TestButtonsOnASecondaryDoAsThePrimarysDo(t *testing.T) {
	for _, body := range []string{"isaac", panelBody} {
		r := simtest.New(t, body)
		press := func(button string) {
			press(r, button)
			r.Run(ms)
		}
		for _, button := range []string{"a", "b", "talk"} {
			r.Send(challenge)
			press(button)
		}
		var statuses []protocol.PairStatus
		for _, result := range simtest.Only[*protocol.PairResult](r.Tap) {
			statuses = append(statuses, result.Status)
		}
		want(t, "statuses", statuses, []protocol.PairStatus{protocol.PairRejected, protocol.PairRejected, protocol.PairSigned})
		want(t, "chunks after consent", len(simtest.Only[*protocol.AudioIn](r.Tap)), 0)

		press("talk")
		want(t, "chunks of 100 ms", len(simtest.Only[*protocol.AudioIn](r.Tap)), 7)
		r.Send(provision(t, goodConfig))
		r.Set("a.pressed", 1)
		r.Set("b.pressed", 1)
		r.Run(4900 * ms)
		r.Set("b.pressed", 0)
		r.Set("b.pressed", 1)
		r.Run(4900 * ms)
		want(t, "provisioned before 5 s", r.Get("provisioned"), 1)
		r.Run(110 * ms)
		want(t, "provisioned after 5 s", r.Get("provisioned"), 0)
		want(t, "events", events(r.Tap), []string{"paired", "talk_start", "talk_end", "button_a", "button_b", "button_b"})
	}
}

func TestAutoConsentPressesTalkOnASecondary(t *testing.T) {
	r := simtest.With(t, sim.Config{Body: simtest.Body(t, panelBody), AutoConsent: true})
	r.Send(challenge)
	r.Run(s)
	want(t, "paired", r.Get("paired"), 1)
}

func TestACaptureEndsThoughTheSecondarysEventIsLost(t *testing.T) {
	r := simtest.New(t, panelBody)
	r.Fault("{on: link, do: drop, type: EVENT, nth: 2}")
	press(r, "talk")
	r.Run(25 * ms)
	want(t, "capturing", r.Get("microphone.capturing"), 0)
	want(t, "events", events(r.Tap), []string{"talk_start", "talk_end"})
}

func TestAMicrophoneBesideTalkOnASecondaryIsRelayed(t *testing.T) {
	r := simtest.New(t, `
boards: [{id: head, roles: identity}, {id: panel, roles: microphone}]
buses: [{id: link, type: uart, peer: panel}]
sensors: [{id: talk, role: button, board: panel}]`)
	r.Send(challenge)
	for _, chunks := range []int{0, 7} { // the first press consents
		press(r, "talk")
		r.Run(50 * ms)
		want(t, "chunks", len(simtest.Only[*protocol.AudioIn](r.Tap)), chunks)
	}
}
