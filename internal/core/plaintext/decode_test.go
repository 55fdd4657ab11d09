package plaintext

import "testing"

func TestDecodeFollowsTheByteOrderMark(t *testing.T) {
	for data, want := range map[string]string{
		"":                                      "",
		"é":                                     "é",
		"Zo\xeb":                                "Zo\xeb",
		"\xef\xbb\xbfé\r\n":                     "é\r\n",
		"\xff\xfe":                              "",
		"\xff\xfea\x00\xe9\x00\x3e\xd8\x16\xdd": "aé🤖",
		"\xfe\xff\x00a\x00\xe9":                 "aé",
		"\xff\xfea\x00b":                        "a\uFFFD",
	} {
		if got := Decode([]byte(data)); string(got) != want {
			t.Errorf("Decode(%q) = %q, want %q", data, got, want)
		}
	}
}
