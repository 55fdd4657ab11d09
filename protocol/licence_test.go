package protocol_test

import (
	"os/exec"
	"strings"
	"testing"
)

// NOTICE.md promises that a host which uses these packages links no LGPL code.
func TestOnlyPairingLinksGoEthereum(t *testing.T) {
	for pkg, want := range map[string]bool{".": false, "./cpv1": false, "../sim/host": false, "./pairing": true} {
		dependencies, err := exec.Command("go", "list", "-deps", pkg).Output()
		if err != nil {
			t.Fatalf("go list -deps %s: %v", pkg, err)
		}
		if got := strings.Contains(string(dependencies), "github.com/ethereum/"); got != want {
			t.Errorf("%s links go-ethereum: %v, want %v", pkg, got, want)
		}
	}
}
