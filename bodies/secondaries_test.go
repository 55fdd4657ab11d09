package bodies_test

import (
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
)

func TestARoleThatCannotWorkOnASecondaryIsNamed(t *testing.T) {
	const talkOnArm = "\nsensors: [{id: talk, board: arm}]"
	for change, warning := range map[string]string{
		"boards: [{id: arm, roles: display}]":                                               `test.yaml:2: the display of the secondary board "arm" does nothing`,
		"boards: [{id: arm, roles: speaker}]":                                               "CMD_AUDIO_PLAY",
		"boards: [{id: arm, roles: identity}]":                                              "PAIR_CHALLENGE",
		"boards: [{id: arm, roles: microphone}]":                                            "the microphone",
		"boards: [{id: arm, roles: microphone}, {id: base, roles: microphone}]" + talkOnArm: "the microphone",
		"boards: [{id: arm, roles: microphone}]" + talkOnArm:                                "",
		"boards: [{id: base, roles: [display, microphone]}]" + talkOnArm:                    "",
	} {
		got := strings.Join(simtest.Body(t, "extends: rover\n"+change).Warnings, "\n")
		if !strings.Contains(got, warning) || warning == "" && got != "" {
			t.Errorf("%s: got %q, want %q", change, got, warning)
		}
	}
}
