package bodies

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The wanted values are from the npm packages yaml, canonicalize and js-sha3.
const (
	isaacHash = "5f92f0986d5482c7a36c1c5b14c39ab72054f75dfac4a59e39d64be26dce15a0"
	someHash  = "ac55e364f8dea4af9bc1db5db68d622449830fa022d3c4a2206645cd775d348c"
)

func TestHash(t *testing.T) {
	for name, want := range map[string]string{
		"isaac":       isaacHash,
		"hashed.yaml": "386e240452906120bb96a5132707044d05c7f6871182fe89eced2bc648ca511c",
	} {
		body, err := Load(os.DirFS("testdata"), name, Options{})
		if err != nil {
			t.Fatal(err)
		}
		check(t, name, fmt.Sprintf("%x", body.Hash), want)
	}
}

func TestInfinityIsHashedAsText(t *testing.T) {
	check(t, "hash", mustLoad(t, oneBoard+"limit: .inf").Hash, mustLoad(t, oneBoard+"limit: '.inf'").Hash)
}

func TestRobotIDDependsOnTheHashAndNumberOnly(t *testing.T) {
	body := mustLoad(t, oneBoard+"sim: {body_hash: 0x"+someHash+"}")
	check(t, "id", fmt.Sprintf("%x", body.RobotID(263)), "6edbee2a0bd9b96a59ac9be0f3d3d1a59763f0cf765220366a9b1b64645ca704")
}

func TestParseHash(t *testing.T) {
	for _, text := range []string{isaacHash, "0x" + isaacHash, " 0X" + strings.ToUpper(isaacHash) + "\n"} {
		if hash, err := ParseHash(text); err != nil || fmt.Sprintf("%x", hash) != isaacHash {
			t.Errorf("%q gives %x, %v", text, hash, err)
		}
	}
	for _, text := range []string{"", "0x", isaacHash[1:], isaacHash + "00", "g" + isaacHash[1:]} {
		if _, err := ParseHash(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
