//go:build unix

package e2e

import (
	"context"
	"net"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/transport/netaddr"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
)

func TestTheHostDialsItsBrokerDirectlyAsRobotsDo(t *testing.T) {
	t.Parallel()
	var dials atomic.Int64
	proxy := netaddr.Serve(transporttest.Must(netaddr.Listen("0"))(t), func(_ context.Context, conn net.Conn) {
		dials.Add(1)
		_ = conn.Close()
	})
	defer proxy.Close()
	_, ready := simulator(t, "--body", "isaac", "--broker", ":0")
	command := exec.Command("isaac-sim", "host", "--mqtt", ready.Broker)
	command.Env = append(os.Environ(), "ALL_PROXY=socks5://"+proxy.Addr(), "NO_PROXY=", "no_proxy=")
	start(t, command).await("ENC")
	if dials.Load() > 0 {
		t.Errorf("it dialled the proxy %d times", dials.Load())
	}
}

func TestAFullMosquittoIsNamedAsTheLikelyCause(t *testing.T) {
	t.Parallel()
	broker := newMosquitto(t, "allow_anonymous true\nmax_connections 2")
	broker.start()
	sim, _ := simulator(t, "--body", "isaac", "--count", "3", "--mqtt", broker.addr)
	sim.await(`limit of connections \(max_connections in Mosquitto\); trying again`)
	start(t, exec.Command("isaac-sim", "host", "--mqtt", broker.addr)).await("limit of connections")
}
