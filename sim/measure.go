package sim

import (
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/boards"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// Metrics is what has been counted and timed so far. The robot keeps changing it.
func (r *Robot) Metrics() *metrics.Set { return &r.metrics }

// AddTo adds the robot to the totals of its run.
func (r *Robot) AddTo(totals *metrics.Totals) {
	totals.Set.Merge(&r.metrics)
	totals.Robots++
	totals.Connected += int(Truth(r.Connected()))
	totals.Acknowledged += int(Truth(r.Acknowledged()))
}

// Connected reports whether any link to a host has a session.
func (r *Robot) Connected() bool {
	for link := range r.config.Links {
		if r.IsUp(link) {
			return true
		}
	}
	return false
}

var counterOf = map[boards.NoteKind]metrics.Counter{
	boards.SafetyStop: metrics.SafetyStops, boards.NackSent: metrics.NacksSent,
	boards.UnknownType: metrics.ErrsSent, boards.Malformed: metrics.ErrsSent, boards.Refused: metrics.ErrsSent,
	boards.NackReceived: metrics.NacksReceived, boards.ErrReceived: metrics.ErrsReceived,
}

// stopwatch is started at some time, or not running.
type stopwatch struct {
	since   time.Duration
	running bool
}

// hostWatches time what the host on one link does.
type hostWatches struct {
	hello, pingGap, recovery stopwatch
	boardPings               []boardPing // not yet answered
}

type boardPing struct {
	timeMs uint32
	sentAt time.Duration
}

func (l *link) start(watch *stopwatch) { *watch = stopwatch{l.robot.now, true} }

// stop takes a sample, if the watch was running.
func (l *link) stop(watch *stopwatch, timing metrics.Timing) {
	if watch.running {
		l.robot.metrics.Time(timing, l.robot.now-watch.since)
	}
	watch.running = false
}

func (l *link) measureSent(frame protocol.Frame) {
	l.robot.metrics.Counters[metrics.Sent]++
	if l.robot.config.Profile.Is(frame, protocol.TypePing) {
		const remembered = 16
		pings := &l.watches.boardPings
		*pings = append(slices.Delete(*pings, 0, len(*pings)/remembered), boardPing{l.timeMsOf(frame), l.robot.now})
	}
}

func (l *link) measureReceived(frame protocol.Frame) {
	l.robot.metrics.Counters[metrics.Received]++
	switch t, _ := l.robot.config.Profile.Type(frame.ID()); {
	case t == protocol.TypePing && frame.Intact():
		l.stop(&l.watches.pingGap, metrics.PingGap)
		l.start(&l.watches.pingGap)
	case t == protocol.TypePong && frame.Intact():
		echoed, pings := l.timeMsOf(frame), &l.watches.boardPings
		if i := slices.IndexFunc(*pings, func(ping boardPing) bool { return ping.timeMs == echoed }); i >= 0 {
			l.robot.metrics.Time(metrics.PingRoundTrip, l.robot.now-(*pings)[i].sentAt)
			*pings = slices.Delete(*pings, i, i+1)
		}
	}
}

// timeMsOf reads the t_ms of a PING or a PONG; 0 if it is malformed.
func (l *link) timeMsOf(frame protocol.Frame) uint32 {
	if l.parser == nil {
		l.parser = l.robot.config.Profile.NewParser()
	}
	m, err := l.parser.Parse(frame)
	if err != nil {
		return 0
	}
	return uint32(m.Type().Fields()[0].Int(m))
}

func (l *link) measureAcknowledged() {
	l.acknowledged = true
	l.stop(&l.watches.hello, metrics.HelloAck)
	l.stop(&l.watches.recovery, metrics.Recovery)
}
