// Package peripherals connects live robots to stored state, the voice service,
// speaker files, CPV1 helpers and recordings. On the real clock, a robot never
// waits for any of them.
package peripherals

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/recording/recorder"
	"github.com/isaac-tools/isaac-sim/internal/run/pace"
	"github.com/isaac-tools/isaac-sim/internal/run/statedir"
	"github.com/isaac-tools/isaac-sim/internal/run/voice"
	"github.com/isaac-tools/isaac-sim/sim"
)

// These say how often a live run writes its files.
const (
	recordingInterval = 500 * time.Millisecond
	speakerInterval   = 100 * time.Millisecond
)

// Options configures Open. What is left at its zero value is not connected.
type Options struct {
	StateDir string
	Voice    *voice.Options
	// Speaker and Record are a file for one robot, and a folder for several.
	Speaker, Record string
	// InFolders makes them folders even for one robot.
	InFolders bool
	// Live robots must never wait for their files to be written.
	Live bool
	// Virtual says that live robots are on the virtual clock, which can wait for the
	// disk. Their owner then calls Write regularly, and FinishSaves at each instant.
	Virtual bool
	Helpers Helpers
	// Log gets notices and audio faults. It is never called with a robot's lock held. It may be nil if no helper is used.
	Log func(format string, args ...any)
}

// Set holds the peripherals of one run.
type Set struct {
	state      *statedir.Dir
	voice      *voice.Client
	recordings *recorder.Recorder
	speakers   []*speakerFile
	folders    []*outputs.Folder
	log        func(format string, args ...any)
	started    bool
	virtual    bool
	muted      atomic.Bool // recordings and speaker files take no more
	// saves are those that FinishSaves has yet to answer, in order.
	saves []pendingSave

	mic         *helperMic
	output      *helperSpeaker
	stopHelpers []func() // in the order of clean-up: the output, and then the route

	ctx    context.Context
	cancel context.CancelFunc
	tasks  sync.WaitGroup
}

// Open opens the peripherals and attaches them to the configs of robots that
// have not been built yet.
func Open(options Options, robots []sim.Config) (*Set, error) {
	s := &Set{recordings: recorder.New(options.Live), log: options.Log, virtual: options.Virtual}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	err := s.addHelpers(options.Helpers, robots)
	if options.Voice != nil && err == nil {
		s.voice, err = voice.NewClient(*options.Voice)
	}
	if options.StateDir != "" && err == nil {
		s.state, err = statedir.Open(options.StateDir)
	}
	options.InFolders = options.InFolders || len(robots) > 1
	if options.InFolders && err == nil {
		err = cmp.Or(s.claimFolder(options.Record, recorder.File), s.claimFolder(options.Speaker, userfiles.WAVFile))
	}
	for i := 0; i < len(robots) && err == nil; i++ {
		err = cmp.Or(s.Connect(&robots[i]), s.addFiles(options, &robots[i]))
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Connect gives a robot its stored state and the voice service. A robot that
// joins a running fleet gets no other peripherals.
func (s *Set) Connect(robot *sim.Config) (err error) {
	robot.Voice = s.voice != nil
	if s.state != nil {
		robot.Persists = true
		robot.Memory, err = s.state.Load(robot.Name())
	}
	return err
}

func (s *Set) claimFolder(path string, kind *outputs.Kind) error {
	folder, err := outputs.ClaimFolder(path, kind)
	s.folders = append(s.folders, folder)
	return err
}

func (s *Set) addFiles(options Options, robot *sim.Config) error {
	if path := options.Record; path != "" {
		if options.InFolders {
			path = recorder.InFolder(path, robot)
		}
		if err := s.recordings.Add(path, robot); err != nil {
			return err
		}
		if s.virtual {
			s.obeyMute(&robot.Observers[len(robot.Observers)-1])
		}
	}
	if path := options.Speaker; path != "" {
		if options.InFolders {
			path = filepath.Join(path, plaintext.FileName(robot.Name())+".wav")
		}
		speaker, err := claimSpeakerFile(path)
		if err != nil {
			return err
		}
		s.speakers = append(s.speakers, speaker)
		robot.Observe(sim.Observer{Speaker: func(samples []int16) {
			if !s.muted.Load() {
				speaker.play(samples)
			}
		}})
	}
	return nil
}

// Start begins writing the files. failed is called if one can no longer be
// written; Close then says why.
func (s *Set) Start(failed func()) {
	s.started = true
	if s.virtual {
		return
	}
	s.writeEvery(recordingInterval, s.recordings.Flush, failed)
	if s.output != nil {
		s.runHelper("speaker", s.output.run)
	}
	if s.mic != nil {
		s.runHelper("microphone", s.mic.run)
	}
	for _, speaker := range s.speakers {
		s.writeEvery(speakerInterval, speaker.write, failed)
	}
}

// writeEvery calls write in the background until Close, or until write fails.
func (s *Set) writeEvery(interval time.Duration, write func() error, failed func()) {
	s.tasks.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-s.ctx.Done():
				return
			case <-ticks:
			}
			if write() != nil {
				failed()
				return
			}
		}
	})
}

// Serve carries out a Persist or CallVoice effect. It is called with the
// robot's lock held.
func (s *Set) Serve(runner *pace.Runner, robot *sim.Robot, effect sim.Effect) {
	if effect.Kind == sim.Persist && s.virtual {
		s.beginSave(runner, robot, effect)
		return
	} else if effect.Kind == sim.Persist {
		s.state.Save(robot.Name(), *effect.Memory, func(err error) {
			runner.Apply(sim.Input{Kind: sim.Stored, Text: sim.ErrorText(err)})
		})
		return
	}
	request := voice.Request{Base: effect.Voice.Base, Token: effect.Voice.Token, CA: effect.Voice.CA, RobotID: robot.ID(), PCM: effect.Voice.PCM}
	s.tasks.Go(func() {
		reply, err := s.voice.Call(s.ctx, request)
		runner.Apply(sim.Input{Kind: sim.VoiceReply, Index: effect.Number, Samples: reply, Text: sim.ErrorText(err)})
	})
}

// logUnreplaced warns of files that are left from an earlier run.
func (s *Set) logUnreplaced(why string, paths []string) {
	if len(paths) == 1 {
		s.log("%s, so %s is still from an earlier run", why, paths[0])
	} else if len(paths) > 1 {
		s.log("%s, so %s and %d more are still from an earlier run", why, paths[0], len(paths)-1)
	}
}

// Close finishes every file. The robots must have stopped.
func (s *Set) Close() error {
	s.cancel()
	s.tasks.Wait()
	for _, stop := range s.stopHelpers {
		stop()
	}
	errs := []error{s.recordings.Close()}
	var silent []string
	for _, speaker := range s.speakers {
		errs = append(errs, speaker.close())
		if speaker.file.HasEarlier() {
			silent = append(silent, speaker.path)
		}
	}
	for _, folder := range slices.Backward(s.folders) {
		folder.Close()
	}
	if s.started && s.log != nil && errors.Join(errs...) == nil {
		s.logUnreplaced("no host took part", s.recordings.Unreplaced())
		s.logUnreplaced("nothing was played", silent)
	}
	if s.state != nil {
		errs = append(errs, s.state.Close())
	}
	return errors.Join(errs...)
}
