package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/live/fittings"
	"github.com/isaac-tools/isaac-sim/internal/live/voice"
	"github.com/isaac-tools/isaac-sim/sim"
)

// fittingFlags connect live robots to files and services.
type fittingFlags struct {
	fittings.Options
	useVoice bool
	voice    voice.Options
}

func (f *fittingFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.StateDir, "state", "", "keep identity, pairing, calibration, configuration and skill in `DIR` between runs")
	flags.StringVar(&f.Record, "record", "", "record the frames to `FILE`; a folder for several robots")
	flags.StringVar(&f.Speaker, "speaker", "", "write what the speaker plays to a WAV `FILE`; a folder for several robots")
	flags.BoolVar(&f.useVoice, "voice", false, "let robots post captures to the voice_base that a host provisions")
	flags.StringVar(&f.voice.CAFile, "voice-ca", "", "the CA bundle compiled into the firmware: a PEM `FILE`, or \"system\"")
	flags.BoolVar(&f.voice.Insecure, "voice-insecure", false, "be a development build, which verifies no voice server")
}

// fit connects robots whose microphone hears the file mic, or "".
func (f *fittingFlags) fit(robots []sim.Config, mic string) (*fittings.Fittings, error) {
	if isSameFile(mic, f.Speaker) {
		return nil, errors.New("--speaker would replace the file of --mic; give it another path")
	}
	if f.useVoice {
		f.Voice = &f.voice
	} else if f.voice != (voice.Options{}) {
		return nil, errors.New("--voice-ca and --voice-insecure need --voice")
	}
	return fittings.Fit(f.Options, robots)
}
