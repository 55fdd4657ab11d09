package scenarios_test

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
