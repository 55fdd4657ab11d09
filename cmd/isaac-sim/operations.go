package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
	"github.com/isaac-tools/isaac-sim/internal/files/audio"
	"github.com/isaac-tools/isaac-sim/internal/files/outputs"
	"github.com/isaac-tools/isaac-sim/internal/files/userfiles"
	"github.com/isaac-tools/isaac-sim/internal/recording/decode"
	"github.com/isaac-tools/isaac-sim/internal/refhost"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/protocol/pairing"
)

// operation is what a subcommand of `host` does once it is connected.
type operation func(*refhost.Session) error

// newOperation makes a subcommand. prepare reads its input, before anything is connected.
func (h *hostCommand) newOperation(use, short string, args cobra.PositionalArgs, prepare func(*cobra.Command, []string) (operation, error)) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		connection, err := h.connection()
		if err != nil {
			return err
		}
		profile, err := loadProfile(cmd, profilePath(cmd))
		if err != nil {
			return err
		}
		do, err := prepare(cmd, args)
		if err != nil {
			return err
		}
		defer h.output.Close()
		interrupted, stop := untilInterrupted()
		defer stop()
		session, err := refhost.Open(interrupted, connection, profile)
		if err != nil {
			return broke(err)
		}
		defer session.Close()
		return broke(do(session))
	}}
}

func (h *hostCommand) operations() []*cobra.Command {
	return []*cobra.Command{h.newCalibrate(), h.newPair(), h.newProvision(), h.newSkill(), h.newPlay(), h.newRecord()}
}

func printJSON[T any](cmd *cobra.Command, value T) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), plaintext.Lines(string(text)))
	}
	return err
}

func (h *hostCommand) newCalibrate() *cobra.Command {
	return h.newOperation("calibrate [FILE]", "Store the calibration in a YAML or JSON file, and print the board's whole tree", cobra.MaximumNArgs(1),
		func(cmd *cobra.Command, args []string) (_ operation, err error) {
			var request protocol.Message = &protocol.CalGet{}
			if len(args) > 0 {
				request, err = userfiles.Calibration(args[0])
			}
			return func(s *refhost.Session) error {
				tree, err := s.Calibrate(request)
				if err != nil {
					return err
				}
				return printJSON(cmd, json.RawMessage(decode.TreeJSON(tree)))
			}, err
		})
}

func (h *hostCommand) newPair() *cobra.Command {
	const noAddress = "0x0000000000000000000000000000000000000000"
	var robotID, owner, nonce, chainID, contract string
	timeout := durationFlag{protocol.DefaultPairTimeout}
	cmd := h.newOperation("pair", "Send a pairing challenge, and verify the board's digest and signature", cobra.NoArgs,
		func(cmd *cobra.Command, _ []string) (operation, error) {
			tree := protocol.Tree{
				"robot_id": robotID, "owner": owner, "nonce": nonce, "chain_id": chainID,
				"contract": contract, "timeout_s": int64((timeout.Duration + time.Second - 1) / time.Second),
			}
			if robotID == "" {
				random := make([]byte, 32)
				_, _ = rand.Read(random) // it does not fail
				tree["robot_id"] = random
			}
			challenge, err := pairing.ChallengeFromTree(tree)
			return func(s *refhost.Session) error {
				cmd.PrintErrln("press the robot's talk button to consent")
				result, err := s.Pair(challenge)
				if err != nil {
					return err
				}
				return printJSON(cmd, map[string]string{
					"robot_id": fmt.Sprintf("0x%x", challenge.RobotID), "device_key": fmt.Sprintf("0x%x", result.DeviceKey),
					"digest": fmt.Sprintf("0x%x", result.Digest), "signature": fmt.Sprintf("0x%x", result.Signature),
				})
			}, err
		})
	cmd.Flags().StringVar(&robotID, "robot-id", "", "the id to pair under, 32 bytes in `HEX` (default: a random one)")
	cmd.Flags().StringVar(&owner, "owner", noAddress, "the owner's `ADDRESS`")
	cmd.Flags().StringVar(&nonce, "nonce", "0", "the device's nonce `N`")
	cmd.Flags().StringVar(&chainID, "chain-id", "1", "the chain's id `N`")
	cmd.Flags().StringVar(&contract, "contract", noAddress, "the RobotIdentity contract's `ADDRESS`")
	cmd.Flags().Var(&timeout, "timeout", "how long the board waits for consent")
	return cmd
}

func (h *hostCommand) newProvision() *cobra.Command {
	var caFile string
	cmd := h.newOperation("provision FILE", "Store the network configuration in a YAML or JSON file", cobra.ExactArgs(1),
		func(cmd *cobra.Command, args []string) (operation, error) {
			config, err := userfiles.Provisioning(args[0])
			if err == nil && caFile != "" {
				var certificate []byte
				certificate, err = userfiles.Read(caFile)
				config["voice_ca"] = string(certificate)
			}
			if err != nil {
				return nil, err
			}
			request, err := protocol.NewProvision(config)
			return func(s *refhost.Session) (err error) {
				if err = s.Provision(request); err == nil {
					fmt.Fprintln(cmd.OutOrStdout(), "STORED")
				}
				return err
			}, userfiles.Explain(args[0], err)
		})
	cmd.Flags().StringVar(&caFile, "voice-ca", "", "take voice_ca from this PEM `FILE`")
	return cmd
}

func (h *hostCommand) newSkill() *cobra.Command {
	var start bool
	cmd := h.newOperation("skill FILE", "Load a rule bundle, such as the built-in wander.json", cobra.ExactArgs(1),
		func(cmd *cobra.Command, args []string) (operation, error) {
			bundle, err := userfiles.Skill(args[0])
			return func(s *refhost.Session) error {
				warnings, err := s.LoadSkill(bundle, start)
				warn(cmd, warnings)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "loaded %d bytes, CRC 0x%04x\n", len(bundle), protocol.CRC16(bundle))
				}
				return err
			}, err
		})
	cmd.Flags().BoolVar(&start, "start", false, "then enter skill mode, which has no safety stop")
	return cmd
}

func (h *hostCommand) newPlay() *cobra.Command {
	return h.newOperation("play FILE.wav", "Play a sound on the robot's speaker", cobra.ExactArgs(1),
		func(_ *cobra.Command, args []string) (operation, error) {
			samples, err := userfiles.Sound(args[0])
			return func(s *refhost.Session) error { return s.Play(samples) }, err
		})
}

func (h *hostCommand) newRecord() *cobra.Command {
	timeout := durationFlag{time.Minute}
	cmd := h.newOperation("record FILE.wav", "Save what the microphone hears while talk is held", cobra.ExactArgs(1),
		func(cmd *cobra.Command, args []string) (_ operation, err error) {
			reserveStdout(cmd, args[0])
			if h.output, err = outputs.Claim(args[0], userfiles.WAVFile); h.output == nil {
				return nil, cmp.Or(err, errors.New("name the WAV file to write"))
			}
			return func(s *refhost.Session) error {
				cmd.PrintErrln("hold the robot's talk button")
				samples, err := s.Record(timeout.Duration)
				if len(samples) == 0 {
					return cmp.Or(err, errors.New("the capture held no sound, so nothing was written"))
				}
				if failed := h.output.Save(audio.AppendMarkedWAV(nil, samples, protocol.SampleRate)); failed != nil {
					return errors.Join(err, failed)
				}
				fmt.Fprintf(cmd.OutOrStdout(), "recorded %.2f s\n", float64(len(samples))/protocol.SampleRate)
				return err
			}, nil
		})
	cmd.Flags().Var(&timeout, "timeout", "how long to wait for the button")
	return cmd
}
