package bodies

import "testing"

func TestARevisionIsNotADecimal(t *testing.T) {
	const refused = 0
	for text, want := range map[string]Revision{
		"1": Rev10, "1.0": Rev10, "1.1": Rev11, "1.3": Rev13, "1.10": refused, "1.20": refused, "11e-1": refused,
	} {
		if got, err := ParseRevision(text); got != want || (err != nil) != (want == refused) {
			t.Errorf("ParseRevision(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
}
