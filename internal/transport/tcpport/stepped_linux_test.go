package tcpport

import (
	"bytes"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest/steptest"
)

func startStepped(t testing.TB, run *steptest.Run, name string) (*Port, *steptest.Robot) {
	port := transporttest.Must(ListenStepped(run.Loop, "0"))(t)
	return port, run.Start(name, port)
}

func TestSteppedAdmission(t *testing.T) {
	run := steptest.New(t)
	var reported int
	run.Loop.OnListen = func(port int) { reported = port }
	port, _ := startStepped(t, run, "")
	if !strings.HasSuffix(port.Addr(), ":"+strconv.Itoa(reported)) {
		t.Errorf("reported port %d for %s", reported, port.Addr())
	}
	_ = steptest.Dial(t, port.Addr()).Close() // a health check
	first := steptest.Dial(t, port.Addr())
	run.Pass(100 * time.Millisecond)
	run.Expect("50ms up")
	first.Expect("hello")

	refused := steptest.Dial(t, port.Addr())
	refused.Say("x")
	for range 3 {
		first.Say("a")
		run.Pass(900 * time.Millisecond)
	}
	run.Expect("100ms got a", "1s got a", "1.9s got a")
	refused.ExpectEnd("")

	second := steptest.Dial(t, port.Addr())
	second.Say("b")
	run.Pass(200 * time.Millisecond)
	run.Expect("2.9s down "+errReplaced.Error(), "2.9s up", "2.9s got b")
	first.ExpectEnd("")

	second.Say("last")
	_ = second.Close()
	steptest.Dial(t, port.Addr()).Say("c")
	run.Expect("3s got last", "3s down <nil>", "3s up", "3s got c")
}

func TestSteppedHangupKeepsHostsAwayUntilOpen(t *testing.T) {
	run := steptest.New(t)
	port, robot := startStepped(t, run, "")
	host := steptest.Dial(t, port.Addr())
	host.Say("a")
	run.Expect("0s up", "0s got a")
	robot.Send([]byte("bye"))
	robot.Hangup()
	if due := run.Loop.NextDue(); due != 0 {
		t.Errorf("next due at %v after Hangup", due)
	}
	turnedAway := steptest.Dial(t, port.Addr())
	run.Expect("0s down <nil>")
	host.ExpectEnd("hellobye")
	turnedAway.ExpectEnd("")
	robot.Open("")
	steptest.Dial(t, port.Addr()).Say("b")
	run.Expect("0s up", "0s got b")
}

func TestSteppedBacklogArrivesInWholeFrames(t *testing.T) {
	run := steptest.New(t)
	port, robot := startStepped(t, run, "")
	host := steptest.Dial(t, port.Addr())
	run.Pass(time.Second)
	host.Expect("hello")
	var want bytes.Buffer
	for i := 0; port.Dropped() == 0; i++ {
		if robot.Say(string(transporttest.Frame(i))); port.Dropped() == 0 {
			want.Write(transporttest.Frame(i))
		}
	}
	var got strings.Builder
	transporttest.Await(t, "the backlog", func() bool {
		run.Step()
		text, _ := host.Take()
		got.WriteString(text)
		return got.Len() >= want.Len()
	})
	if got.String() != want.String() {
		t.Error("the frames differ")
	}
}

func TestSteppedPortsAreServedInTheOrderOfTheirSessions(t *testing.T) {
	run := steptest.New(t)
	a, _ := startStepped(t, run, "a ")
	b, _ := startStepped(t, run, "b ")
	hostB, hostA := steptest.Dial(t, b.Addr()), steptest.Dial(t, a.Addr())
	run.Pass(time.Second)
	run.Expect("a 50ms up", "b 50ms up")
	hostB.Say("1")
	for range 100 { // more segments than TCP sends before an acknowledgement
		hostA.Say("2")
	}
	run.Expect("a 1s got "+strings.Repeat("2", 100), "b 1s got 1")

	var closing sync.WaitGroup
	for _, port := range []*Port{a, b} {
		closing.Go(func() { _ = port.Close() })
	}
	closing.Wait()
	hostA.ExpectEnd("hello")
	run.Expect()
}

func BenchmarkSteppedEcho(b *testing.B) {
	run := steptest.New(b)
	port, robot := startStepped(b, run, "")
	robot.Echoes = true
	host, buffer := steptest.Dial(b, port.Addr()), make([]byte, 1024)
	b.ReportAllocs()
	for b.Loop() {
		_, _ = host.Write(buffer[:40])
		run.Poll()
		_, _ = host.Read(buffer)
	}
}
