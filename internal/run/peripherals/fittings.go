// Package peripherals connects live robots to the things outside them that are no
// link: stored state, the voice service, a speaker file, CPV1 helpers and
// recordings. None of them ever holds up a robot's clock.
package peripherals

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/recording/recorder"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/run/statedir"
	"github.com/isaac-tools/isaac-sim/internal/run/voice"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Options say what to connect. "" and nil mean not.
type Options struct {
	StateDir string
	Voice    *voice.Options
	// Speaker and Record are a file for one robot, and a folder for several.
	Speaker, Record string
	// RecordIn is a folder to record each robot under, however many there are.
	RecordIn string
	// MayWait lets the robots wait for their files to be written, as on virtual time.
	MayWait bool
	Helpers         Helpers
	// Log gets notices, never on a robot's clock. It may be nil if no helper is used.
	Log func(format string, args ...any)
}

// Fittings is what the robots of one run are connected to.
type Fittings struct {
	state      *statedir.Dir
	voice      *voice.Client
	recordings *recorder.Recorder
	speakers   []*speakerFile
	folders    []*outputs.Folder
	helpers    helperTasks
	log        func(format string, args ...any)
	started    bool

	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
}

// Fit changes the configs of robots that are yet to be built.
func Fit(options Options, robots []sim.Config) (*Fittings, error) {
	f := &Fittings{recordings: recorder.New(!options.MayWait), log: options.Log}
	f.ctx, f.cancel = context.WithCancel(context.Background())
	options.Helpers.Log = options.Log
	err := f.helpers.fit(options.Helpers, robots)
	if options.Voice != nil && err == nil {
		f.voice, err = voice.NewClient(*options.Voice)
	}
	if options.StateDir != "" && err == nil {
		f.state, err = statedir.Open(options.StateDir)
	}
	if len(robots) > 1 && err == nil {
		err = cmp.Or(f.claimFolder(options.Record, recorder.File), f.claimFolder(options.Speaker, userfiles.WAVFile))
	}
	for i := 0; i < len(robots) && err == nil; i++ {
		err = cmp.Or(f.Connect(&robots[i]), f.addFiles(options, &robots[i], len(robots) > 1))
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Connect gives a robot its stored state and the voice service. That is all
// that one gets if it joins a running fleet.
func (f *Fittings) Connect(robot *sim.Config) (err error) {
	robot.Voice = f.voice != nil
	if f.state != nil {
		robot.Persists = true
		robot.Memory, err = f.state.Load(robot.Name())
	}
	return err
}

func (f *Fittings) claimFolder(path string, kind *outputs.Kind) error {
	folder, err := outputs.ClaimFolder(path, kind)
	f.folders = append(f.folders, folder)
	return err
}

func (f *Fittings) addFiles(options Options, robot *sim.Config, inFolders bool) error {
	if options.RecordIn != "" {
		return f.recordings.AddIn(options.RecordIn, robot)
	}
	if path := options.Record; path != "" {
		if inFolders {
			path = recorder.InFolder(path, robot)
		}
		if err := f.recordings.Add(path, robot); err != nil {
			return err
		}
	}
	if path := options.Speaker; path != "" {
		if inFolders {
			path = filepath.Join(path, plaintext.FileName(robot.Name())+".wav")
		}
		speaker, err := claimSpeakerFile(path)
		if err != nil {
			return err
		}
		f.speakers = append(f.speakers, speaker)
		robot.Observe(sim.Observer{Speaker: speaker.play})
	}
	return nil
}

// Start begins writing the files. failed is called if one can no longer be
// written; Close then says why.
func (f *Fittings) Start(failed func()) {
	f.started = true
	f.recordings.Start(failed)
	f.helpers.start()
	for _, speaker := range f.speakers {
		f.tasks.Go(func() {
			if speaker.writeUntil(f.ctx) != nil {
				failed()
			}
		})
	}
}

// Serve carries out an effect that is for no link. It is called with the
// robot's lock held.
func (f *Fittings) Serve(runner *pace.Runner, robot *sim.Robot, effect sim.Effect) {
	if effect.Kind == sim.Persist {
		f.state.Save(robot.Name(), *effect.Memory, func(err error) {
			runner.Apply(sim.Input{Kind: sim.Stored, Text: sim.ErrorText(err)})
		})
		return
	}
	request := voice.Request{Base: effect.Voice.Base, Token: effect.Voice.Token, CA: effect.Voice.CA, RobotID: robot.ID(), PCM: effect.Voice.PCM}
	f.tasks.Go(func() {
		reply, err := f.voice.Call(f.ctx, request)
		runner.Apply(sim.Input{Kind: sim.VoiceReply, Index: effect.Number, Samples: reply, Text: sim.ErrorText(err)})
	})
}

// logUnreplaced keeps the files of an earlier run from being taken for this one's.
func (f *Fittings) logUnreplaced(why string, paths []string) {
	if len(paths) == 1 {
		f.log("%s, so %s is still from an earlier run", why, paths[0])
	} else if len(paths) > 1 {
		f.log("%s, so %s and %d more are still from an earlier run", why, paths[0], len(paths)-1)
	}
}

// Close finishes every file. The robots must have stopped.
func (f *Fittings) Close() error {
	f.cancel()
	f.tasks.Wait()
	f.helpers.close()
	errs := []error{f.recordings.Close()}
	var silent []string
	for _, speaker := range f.speakers {
		errs = append(errs, speaker.close())
		if speaker.file.HasEarlier() {
			silent = append(silent, speaker.path)
		}
	}
	for _, folder := range slices.Backward(f.folders) {
		folder.Close()
	}
	if f.started && f.log != nil && errors.Join(errs...) == nil {
		f.logUnreplaced("no host took part", f.recordings.Unreplaced())
		f.logUnreplaced("nothing was played", silent)
	}
	if f.state != nil {
		errs = append(errs, f.state.Close())
	}
	return errors.Join(errs...)
}
