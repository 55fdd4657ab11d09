package decode

import "testing"

func TestNamesStayTextInASpreadsheet(t *testing.T) {
	for _, name := range []string{"007", "1e3", "1-2", ".5", "12:30", "50%", "mar1", "Sept 2", "TRUE", "=a", "-1"} {
		if got := csvName(name); got != "'"+name {
			t.Errorf("%s is written %s", name, got)
		}
	}
	for _, name := range []string{"", "left", "e1", "2nd", "marker1", "0x12e4", "true_north"} {
		if got := csvName(name); got != name {
			t.Errorf("%s is written %s", name, got)
		}
	}
}
