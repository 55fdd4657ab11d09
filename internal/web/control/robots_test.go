package control

import (
	"net/http"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestRobotsThatJoinShareNoIDWithAnyShard(t *testing.T) {
	first, sameHash := &bodies.Body{Name: "first"}, &bodies.Body{Name: "second"}
	newcomer := &bodies.Body{Name: "third", Hash: [32]byte{1}}
	s := &Server{Run: Run{Roster: scenario.Roster{Shard: scenario.Shard{Index: 1, Count: 2}}}, nextNumber: map[string]int{}}
	s.reserveNumber(&sim.Config{Body: first, Number: 1})
	s.reserveNumber(&sim.Config{Body: sameHash, Number: 3})
	for body, want := range map[*bodies.Body]int{first: 5, sameHash: 5, newcomer: 1} {
		if got := s.freeNumber(body); got != want {
			t.Errorf("%s takes number %d, want %d", body.Name, got, want)
		}
	}
}

func TestAMistypedQueryDoesNotActOnEveryRobot(t *testing.T) {
	a := serve(t, "", "maze.yaml", "isaac.yaml")
	a.want("POST /api/faults?robots=isaac-9", "{on: left, do: stall}", http.StatusBadRequest, `did you mean "robot"`)
	a.want("POST /api/faults?robot=%zz", "{on: left, do: stall}", http.StatusBadRequest, "cannot be read")
	a.want("GET /api/faults", "", http.StatusOK, "[]")
}

func TestARobotJoinsAtThePresent(t *testing.T) {
	a := serve(t, "", "maze.yaml", "isaac.yaml")
	a.want("POST /api/step", "for: 50ms", http.StatusOK)
	a.want("POST /api/robots", "", http.StatusOK, "isaac-1")
	if epoch := a.Fleet.Members()[1].Config.Epoch; epoch != a.Fleet.Now().Truncate(time.Millisecond) {
		t.Errorf("it joined at %v, and the fleet is at %v", epoch, a.Fleet.Now())
	}
}

func TestRobotsThatJoinShareTheirBuiltInBody(t *testing.T) {
	a := serve(t, "", "maze.yaml", "isaac.yaml")
	a.want("POST /api/robots", "body: rover", http.StatusOK, "rover-0")
	a.want("POST /api/robots", "body: rover.yaml", http.StatusOK, "rover-1")
	if members := a.Fleet.Members(); members[1].Config.Body != members[2].Config.Body {
		t.Error("the body was loaded again")
	}
}

func TestABuiltInOfTheRunJoinsAsTheRunHasIt(t *testing.T) {
	a := serve(t, "", "maze.yaml", "isaac")
	a.want("POST /api/robots", "body: isaac.yaml", http.StatusOK, "isaac-1")
	if members := a.Fleet.Members(); members[0].Config.Body != members[1].Config.Body {
		t.Error("the body was loaded again, without what the run's flags changed in it")
	}
}
