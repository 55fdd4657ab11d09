package protocol_test

import (
	"bytes"
	"encoding/hex"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/cbortree"
	"github.com/isaac-tools/isaac-sim/protocol"
)

func TestCBOROutsideTheProfileIsBroughtInside(t *testing.T) {
	for input, want := range map[string]string{
		"bf6161f93c00ff":           "a1616101",         // indefinite map, float16 1.0
		"a161611b0000000000000005": "a1616105",         // long integer
		"a16161f93800":             "a16161fa3f000000", // float16 0.5
		"a16161f97c00":             "a16161fa7f800000", // float16 infinity
		"a1616101ffff":             "a1616101",         // trailing bytes
	} {
		data, _ := hex.DecodeString(input)
		tree, err := protocol.DecodeCBOR(data)
		if err != nil {
			t.Fatalf("%s: %v", input, err)
		}
		if got, _ := protocol.EncodeCBOR(tree); hex.EncodeToString(got) != want {
			t.Errorf("%s became %x, want %s", input, got, want)
		}
	}
	for _, input := range []string{"", "01", "80", "a10101", "a16161", "f6"} {
		data, _ := hex.DecodeString(input)
		if tree, err := protocol.DecodeCBOR(data); err == nil {
			t.Errorf("%q was read as %v", input, tree)
		}
	}
}

// Whatever is read can be written, and is then in the profile, so it changes no more.
func FuzzDecodeCBOR(f *testing.F) {
	for _, seed := range []string{"a0", "bf6161f93c00ff", "a2616182f6f5616243010203", "a16161c249010000000000000000", "a16161a16370736b6178"} {
		data, _ := hex.DecodeString(seed)
		f.Add(data)
	}
	rewritten := func(t *testing.T, data []byte) []byte {
		tree, err := protocol.DecodeCBOR(data)
		if err != nil {
			return nil
		}
		if data, err = protocol.EncodeCBOR(tree); err != nil {
			t.Fatalf("%v cannot be written: %v", tree, err)
		}
		return data
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		once := rewritten(t, data)
		if twice := rewritten(t, once); !bytes.Equal(once, twice) {
			t.Errorf("%x is written again as %x", once, twice)
		}
	})
}

// CBOREntries takes every map that DecodeCBOR does, and finds the same keys in it.
func FuzzCBOREntries(f *testing.F) {
	for _, seed := range []string{"", "a0", "bf616101ff00", "b9000161610100", "d9d9f7a1616101", "a201026161c001", "a16161", "80"} {
		data, _ := hex.DecodeString(seed)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := cbortree.Entries(data)
		tree, treeErr := protocol.DecodeCBOR(data)
		if treeErr == nil && err != nil {
			t.Fatalf("%x: %v", data, err)
		}
		for key := range tree {
			if key != "" && entries[key] == nil { // DecodeCBOR reads a null key as ""
				t.Errorf("%x lacks %q", data, key)
			}
		}
	})
}
