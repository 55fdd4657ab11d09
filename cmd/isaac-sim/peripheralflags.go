package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/cpv1/host"
	"github.com/isaac-tools/isaac-sim/internal/run/peripherals"
	"github.com/isaac-tools/isaac-sim/internal/run/voice"
)

const (
	helperPrefix = "cpv1:"
	micRouteFlag = "mic-route"
)

// peripheralFlags connect live robots to files and services.
type peripheralFlags struct {
	peripherals.Options
	micRoute string
	useVoice bool
	voice    voice.Options
}

func (f *peripheralFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.StateDir, "state", "", "keep identity, pairing, calibration, configuration and skill in `DIR` between runs")
	flags.StringVar(&f.Record, "record", "", "record the frames to `FILE`; a folder for several robots")
	flags.StringVar(&f.Speaker, "speaker", "", "write what the speaker plays to a WAV `FILE` (a folder for several robots), or to cpv1:COMMAND, an output helper")
	flags.StringVar(&f.micRoute, micRouteFlag, "", "the route helper's `COMMAND`, for a win32 capture helper in --mic")
	flags.BoolVar(&f.useVoice, "voice", false, "let robots post captures to the voice_base that a host provisions")
	flags.StringVar(&f.voice.CAFile, "voice-ca", "", "the CA bundle compiled into the firmware: a PEM `FILE`, or \"system\"")
	flags.BoolVar(&f.voice.Insecure, "voice-insecure", false, "be a development build, which verifies no voice server")
}

// options describes the peripherals of robots whose microphone hears mic: a file, a helper or "".
func (f *peripheralFlags) options(mic string) (peripherals.Options, error) {
	options := f.Options
	if f.useVoice {
		options.Voice = &f.voice
	} else if f.voice != (voice.Options{}) {
		return options, errors.New("--voice-ca and --voice-insecure need --voice")
	}
	err := f.addHelpers(&options, mic)
	return options, err
}

func isHelper(value string) bool { return strings.HasPrefix(value, helperPrefix) }

func (f *peripheralFlags) addHelpers(options *peripherals.Options, mic string) error {
	helpers := &options.Helpers
	var captureErr, routeErr, outputErr error
	if isHelper(mic) {
		helpers.Capture, captureErr = helperProgram("mic", mic)
	} else if f.micRoute != "" {
		return errors.New("--mic-route needs --mic cpv1:COMMAND")
	}
	if f.micRoute != "" {
		helpers.Route, routeErr = helperProgram(micRouteFlag, f.micRoute)
	}
	if isHelper(f.Speaker) {
		options.Speaker = ""
		helpers.Output, outputErr = helperProgram("speaker", f.Speaker)
	}
	return cmp.Or(captureErr, routeErr, outputErr)
}

// helperProgram splits a command at spaces outside double quotes. A backslash
// is plain, as Windows paths need.
func helperProgram(flag, value string) (*host.Program, error) {
	splitter := csv.NewReader(strings.NewReader(strings.TrimPrefix(value, helperPrefix) + " "))
	splitter.Comma = ' '
	words, err := splitter.Read()
	if err != nil {
		return nil, fmt.Errorf("--%s: double quotes must go round whole words", flag)
	}
	program, err := host.Command(slices.DeleteFunc(words, func(word string) bool { return word == "" }))
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flag, err)
	}
	return &program, nil
}
