package control

import (
	"net/http"
	"testing"
)

func TestAClearThatWouldEndNothingIsRefusedBeforeAnyStepIsDone(t *testing.T) {
	a := serve(t, "", "room", "isaac")
	a.want("POST /api/faults", "{on: left, do: stall}", http.StatusOK)
	a.want("POST /api/actions", "[hold: a, clear: stal]", http.StatusNotFound, `did you mean "stall"`)
	a.want("GET /api/robots/isaac-0", "", http.StatusOK, `"a.pressed":false`)
	a.want("POST /api/actions", "[fault: {on: right, do: weak}, clear: weak, clear: stall, clear: all]", http.StatusOK)
	a.want("GET /api/faults", "", http.StatusOK, "[]")
}
