//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// addTo starts a run on --broker, and returns a function that adds one robot to it and gives its place in JSON.
func addTo(t *testing.T, args ...string) (sim *process, add func(body string) string) {
	sim, ready := simulator(t, append(args, "--broker", ":0", "--http", ":0", "--trace")...)
	return sim, func(body string) string {
		ctl := startIn(t, "", "isaac-sim", "ctl", "add", body, "--json", "--http", ready.HTTP)
		ctl.wantExit(0)
		return ctl.text()
	}
}

func TestARobotThatJoinsHasTheRunsRevisionAndFirmwareButItsOwnHash(t *testing.T) {
	t.Parallel()
	hash := strings.Repeat("ab", 32)
	sim, add := addTo(t, "--body", "isaac", "--revision", "1.0", "--firmware", "isaac", "--body-hash", hash)
	if place := add("rover"); strings.Contains(place, hash) {
		t.Errorf("a rover took Isaac's hash: %s", place)
	}
	crcOf := func(robot string) string {
		sim.await(robot + ` broker -> HELLO .*fw_crc=\w+`)
		return regexp.MustCompile(robot + ` broker -> HELLO .*fw_crc=(\w+)`).FindStringSubmatch(sim.text())[1]
	}
	// HELLO's CRC follows from the firmware and the revision.
	if first, joined := crcOf("isaac-0"), crcOf("rover-0"); first != joined {
		t.Errorf("the run's firmware has the CRC %s, and the rover's %s", first, joined)
	}
}

func TestARobotThatJoinsAnUnregisteredRunIsUnregistered(t *testing.T) {
	t.Parallel()
	hash := strings.Repeat("ab", 32)
	_, add := addTo(t, "--body", "isaac", "--unregistered", "--body-hash", hash)
	if place := add("isaac"); !strings.Contains(place, "isaac/0x"+hash+"/up") {
		t.Errorf("it is at %s", place)
	}
}

func TestRobotsThatJoinTakeTheSpareIDsOfTheirShard(t *testing.T) {
	t.Parallel()
	var ids []string
	for i := range 6 {
		ids = append(ids, fmt.Sprintf("%064x", i+1))
	}
	file := filepath.Join(folderWith(t, "ids.txt", strings.Join(ids, "\n")), "ids.txt")
	_, add := addTo(t, "--body", "isaac", "--count", "2", "--shard", "1/2", "--robot-ids", file)
	for _, id := range []string{ids[3], ids[5]} {
		if place := add("isaac"); !strings.Contains(place, id) {
			t.Errorf("it is at %s, want %s", place, id)
		}
	}
	if place := add("isaac"); strings.Contains(place, ids[0][:60]) {
		t.Errorf("with none to spare, it is at %s", place)
	}
}
