package plaintext

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the text of a user's file as UTF-8 with no byte order mark. A
// file that starts with the mark of UTF-16, as Windows PowerShell writes it, is
// converted. Any other keeps its bytes, so that its reader can name a bad one.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // broken UTF-16 gives U+FFFD, not an error
	return text
}
