package scenario_test

import (
	"strings"
	"testing"
)

func TestIgnoredRulesFailARunUnlessAllowed(t *testing.T) {
	text := script("skill: {rules: [{name: moonwalk, on: {event: tap}, do: [{dance: 1}]}]}", "expect: {frame: {type: SKILL_STATUS, state: loaded}}")
	if failure := mustFail(t, text); !strings.Contains(failure.Actual, "moonwalk") || !strings.Contains(failure.Expected, "allow: unknown_rules") {
		t.Errorf("%+v", failure)
	}
	mustPass(t, text+"allow: unknown_rules")
}

func TestAutoConsentAnswersAChallenge(t *testing.T) {
	text := script("send: PAIR_CHALLENGE", "expect: {frame: {type: PAIR_RESULT, status: SIGNED}}")
	mustFail(t, text)
	mustPass(t, text+"auto_consent: true")
}

func TestAnswersOnASlowNetworkComeBeforeTheReconnection(t *testing.T) {
	for _, fault := range []string{"do: delay, by: 50ms", "do: throttle, to: 20kB/s", "do: split, size: 8"} {
		mustPass(t, script("fault: {on: mqtt, "+fault+"}",
			"send: {type: PROVISION, cbor: {ssid: a, api_base: b}}", "expect: {frame: PROVISION_ACK}", "expect: {frame: HELLO}",
			"send: PAIR_CHALLENGE", "expect: {frame: PAIR_RESULT}", "expect: {frame: HELLO}")+"transport: mqtt\nauto_consent: true")
	}
}

func TestAClipThatNeverStartedIsNotPlayedWithTheNext(t *testing.T) {
	mustPass(t, script("send: {type: CMD_AUDIO_PLAY, chunk_idx: 0, total: 9, pcm: 256}", "wait: 5s", "play: 100ms", "wait: 1s", "expect: speaker.played == 100ms"))
}
