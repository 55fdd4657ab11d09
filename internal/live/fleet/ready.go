package fleet

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/google/renameio/v2/maybe"

	"github.com/isaac-tools/isaac-sim/internal/live/userfiles"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Ready is the content of the ready file.
type Ready struct {
	Seed   uint64       `json:"seed"`
	Broker string       `json:"broker,omitempty"` // the one inside
	MQTT   string       `json:"mqtt,omitempty"`   // the one that robots dial
	Robots []ReadyRobot `json:"robots"`
}

// ReadyRobot says where one robot is.
type ReadyRobot struct {
	Name     string `json:"name"`
	BodyHash string `json:"body_hash"`
	RobotID  string `json:"robot_id"`
	PTY      string `json:"pty,omitempty"`
	TCP      string `json:"tcp,omitempty"`
	Up       string `json:"up,omitempty"`
	Down     string `json:"down,omitempty"`
}

func newReadyRobot(robot *sim.Robot) ReadyRobot {
	return ReadyRobot{Name: robot.Name(), BodyHash: fmt.Sprintf("0x%x", robot.Body().Hash), RobotID: robot.ID()}
}

// ClearReadyFile removes the ready file of an earlier run, so that nobody takes
// it for this run's. It refuses to remove anything else.
func ClearReadyFile(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return nil // Write reports a path that cannot be used
	}
	if info.Mode().IsRegular() {
		data, err := os.ReadFile(path)
		var earlier Ready
		if err == nil && (len(data) == 0 || json.Unmarshal(data, &earlier) == nil && earlier.Robots != nil) {
			return userfiles.Explain(path, os.Remove(path))
		}
	}
	return fmt.Errorf("%s exists and is not a ready file; remove it, or give --ready-file another path", path)
}

// Write makes the ready file appear whole.
func (r *Ready) Write(path string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if err := maybe.WriteFile(path, append(data, '\n'), 0o644); err != nil {
		return fmt.Errorf("cannot write the ready file %w", userfiles.Explain(path, err))
	}
	return nil
}
