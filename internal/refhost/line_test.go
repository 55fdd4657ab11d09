package refhost

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	mochi "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/hooks/auth"
	"github.com/mochi-mqtt/server/v2/listeners"

	"github.com/isaac-tools/isaac-sim/internal/transport/mqttclient"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// brief is a board that sends data and hangs up, each time that it is reached.
func brief(data []byte) Connection {
	return Connection{"board", streamRetry, func(_ context.Context, connected func(), deliver func(Delivery)) error {
		connected()
		deliver(Delivery{Data: data, Reply: func([]byte) {}})
		return io.EOF
	}}
}

func TestALineIsDialledAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line := transporttest.Must(brief([]byte("a")).Dial(t.Context()))(t)
		defer line.Close()
		got := ""
		err := line.Serve(t.Context(), time.Second, Handler{
			func(d Delivery) { got += string(d.Data) },
			func(time.Duration) (time.Duration, bool) { return time.Hour, len(got) == 2 },
		})
		if got != "aa" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestServeHandlesWhatWaitsAtItsDeadlineAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flood := Connection{"broker", brokerRetry, func(ctx context.Context, _ func(), deliver func(Delivery)) error {
			for ctx.Err() == nil {
				deliver(Delivery{Robot: "first", Reply: func([]byte) {}})
				deliver(Delivery{Robot: "second", Reply: func([]byte) {}})
			}
			return ctx.Err()
		}}
		line := transporttest.Must(flood.Dial(t.Context()))(t)
		defer line.Close()
		synctest.Wait()
		got := map[string]int{}
		err := line.Serve(t.Context(), 0, Handler{
			func(d Delivery) { got[d.Robot]++ },
			func(time.Duration) (time.Duration, bool) { return time.Hour, false },
		})
		if err != nil || len(got) != 1 || got["first"] != lineBacklog/2 || line.CheckAlone() == nil {
			t.Errorf("got %v, %v; alone: %v", got, err, line.CheckAlone())
		}
	})
}

func TestASessionHearsTheLastFrameAndIsNotDialledAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		profile := protocol.DefaultProfile()
		board := brief(transporttest.Must(profile.Append(nil, 0, &protocol.Sense{}))(t))
		s := transporttest.Must(Open(t.Context(), board, profile))(t)
		defer s.Close()
		if err := s.Pause(replyLimit); !errors.Is(err, io.EOF) {
			t.Errorf("got %v", err)
		}
	})
}

// noTopics admits every client, and to no topic.
type noTopics struct{ auth.AllowHook }

func (*noTopics) OnACLCheck(*mochi.Client, string, bool) bool { return false }

func TestARefusedSubscriptionIsNoConnection(t *testing.T) {
	listener := transporttest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	broker := mochi.New(&mochi.Options{Logger: slog.New(slog.DiscardHandler)})
	if err := errors.Join(broker.AddHook(new(noTopics), nil), broker.AddListener(listeners.NewNet("test", listener)), broker.Serve()); err != nil {
		t.Fatal(err)
	}
	defer broker.Close()
	target := transporttest.Must(mqttclient.ParseTarget("tcp://"+listener.Addr().String(), ""))(t)
	line, err := MQTT(target, "+").Dial(t.Context())
	if err == nil {
		line.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "refused the subscription") {
		t.Errorf("got %v", err)
	}
}
