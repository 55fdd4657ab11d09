package cbortree

import (
	"bytes"
	"slices"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// secretKeys are the provisioning keys that are never shown (section 2.9).
var secretKeys = []string{"psk", "device_token", "voice_ca"}

// IsSecret reports whether the value of a provisioning key must not be shown.
func IsSecret(key string) bool { return slices.Contains(secretKeys, strings.ToLower(key)) }

// encodedSecretKeys are the secret keys as CBOR writes them.
var encodedSecretKeys = func() (encoded [][]byte) {
	for _, key := range secretKeys {
		encoded = append(encoded, must(encoder.Marshal(key)))
	}
	return encoded
}()

// NamesSecret reports whether data contains a secret key, as CBOR writes it.
func NamesSecret(data []byte) bool {
	return slices.ContainsFunc(encodedSecretKeys, func(key []byte) bool { return bytes.Contains(data, key) })
}

// Redact returns a copy of a tree's value with its secrets replaced by
// plaintext.Hidden. It also hides a string that contains a secret, because it is
// nested CBOR or has a wrong length, and the password of a URL such as voice_base.
func Redact(value any) any { return withSecrets(value, plaintext.Hidden) }

// withSecrets copies a value with replacement for each secret; nil leaves out
// the secret keys, and changes nothing else.
func withSecrets(value, replacement any) any {
	replaces := replacement != nil
	switch value := value.(type) {
	case Tree:
		tree := make(Tree, len(value))
		for key, child := range value {
			switch {
			case replaces && NamesSecret([]byte(key)):
				tree[plaintext.Hidden] = replacement
			case !IsSecret(key):
				tree[key] = withSecrets(child, replacement)
			case replaces:
				tree[key] = replacement
			}
		}
		return tree
	case []any:
		list := make([]any, len(value))
		for i, child := range value {
			list[i] = withSecrets(child, replacement)
		}
		return list
	case []byte:
		if replaces && NamesSecret(value) {
			return replacement
		}
	case string:
		if replaces && NamesSecret([]byte(value)) {
			return replacement
		} else if replaces {
			return plaintext.Redact(value)
		}
	}
	return value
}

// WithoutSecrets returns a copy of a tree that lacks the secret keys, at any depth.
func WithoutSecrets(tree Tree) Tree { return withSecrets(tree, nil).(Tree) }
