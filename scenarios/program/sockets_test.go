package program_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/simrun/simrun/faults"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/scenarios"
	"github.com/simrun/simrun/scenarios/program"
	"github.com/simrun/simrun/scenarios/simtest"
	"github.com/simrun/simrun/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pair has node-1 connect to node-0, which serves every connection.
func pair(c *scenarios.Cluster, serve, use func(*sim.Task, net.Conn)) {
	c.Start("node-0", func(n *network.Node) {
		l := must(program.NewSockets(n).Listen(":7"))
		n.Go("accept", func(*sim.Task) {
			for {
				conn := must(l.Accept())
				n.Go("serve", func(t *sim.Task) { serve(t, conn) })
			}
		})
	})
	c.Start("node-1", func(n *network.Node) {
		sockets := program.NewSockets(n)
		n.Go("use", func(t *sim.Task) { use(t, must(sockets.Dial("tcp", "node-0:7"))) })
	})
}

func TestStreamArrivesWholeOnceAndInOrder(t *testing.T) {
	data := make([]byte, 600_000) // more than the buffers of both ends
	rand.NewChaCha8([32]byte{}).Read(data)
	seeds := uint64(8)
	if os.Getenv("SIMRUN_SOAK") == "1" {
		seeds = 2000
	}
	simtest.Check(t, func(c *scenarios.Cluster) {
		c.Tolerates(faults.Drop, faults.Delay, faults.Reorder, faults.Duplicate, faults.Corrupt, faults.Partition, faults.Pause)
		served, done := 0, false
		pair(c, func(t *sim.Task, conn net.Conn) {
			served++
			t.Sleep(t.Process().Rand().Between(0, time.Second))
			got := must(io.ReadAll(io.LimitReader(conn, int64(len(data)))))
			t.Process().Assert(bytes.Equal(got, data) && served == 1, "intact", "connection %d gave %d bytes", served, len(got))
			must(conn.Write([]byte("thanks")))
			conn.Close()
		}, func(t *sim.Task, conn net.Conn) {
			random := t.Process().Rand()
			for rest := data; len(rest) > 0; {
				rest = rest[must(conn.Write(rest[:min(len(rest), 1+random.IntN(1<<random.IntN(18)))])):]
				t.Sleep(sim.Pick(random, []time.Duration{0, 0, 0, 50 * time.Millisecond}))
			}
			done = string(must(io.ReadAll(conn))) == "thanks"
			conn.Close()
		})
		// The writer's own sleeps can add up to seconds, all of them after the faults: hence the long settle.
		c.Eventually("answered", func() bool { return done })
	}, simtest.Options{Seeds: seeds, Duration: 3 * time.Second, Settle: time.Minute, Dir: t.TempDir()})
}

func TestHowAConnectionEnds(t *testing.T) {
	ignore := func(*sim.Task, net.Conn) {}
	read := func(_ *sim.Task, conn net.Conn) (int, error) { return conn.Read(make([]byte, 1)) }
	crash := faults.Entry{Kind: faults.Crash, Node: "node-0", At: time.Second, For: time.Second}
	for name, c := range map[string]struct {
		fault faults.Entry
		serve func(*sim.Task, net.Conn)
		use   func(*sim.Task, net.Conn) (int, error)
		n     int
		err   error
		at    time.Duration
	}{
		"the peer closes":   {serve: func(_ *sim.Task, conn net.Conn) { conn.Close() }, use: read, err: io.EOF},
		"the peer restarts": {fault: crash, serve: ignore, use: read, err: syscall.ECONNRESET, at: 15 * time.Second},
		"the peer is gone":  {fault: faults.Entry{Kind: faults.Crash, Node: "node-0", At: time.Second}, serve: ignore, use: read, err: syscall.ETIMEDOUT, at: 135 * time.Second},
		"the peer closes with data unread": {
			serve: func(t *sim.Task, conn net.Conn) { t.Sleep(time.Second); conn.Close() },
			use:   func(t *sim.Task, conn net.Conn) (int, error) { conn.Write([]byte("x")); return read(t, conn) },
			err:   syscall.ECONNRESET, at: time.Second,
		},
		"the peer never reads": {
			serve: ignore,
			use: func(t *sim.Task, conn net.Conn) (int, error) {
				conn.SetWriteDeadline(t.Process().Now().Add(5 * time.Minute))
				return conn.Write(make([]byte, 1<<20))
			},
			n: 512 << 10, err: os.ErrDeadlineExceeded, at: 5 * time.Minute,
		},
	} {
		n, err, at := 0, errors.New("it is still blocked"), time.Duration(0)
		run(t, scenarios.Scenario{Duration: time.Hour, Algorithm: scenarios.Algorithm{Build: func(cluster *scenarios.Cluster) {
			if c.fault.Kind != "" {
				cluster.Faults(c.fault)
			}
			pair(cluster, c.serve, func(t *sim.Task, conn net.Conn) {
				n, err = c.use(t, conn)
				at = t.Process().Uptime().Truncate(time.Second)
			})
		}}})
		if n != c.n || !errors.Is(err, c.err) || at != c.at {
			t.Errorf("%s: got %d, %v at %v; want %d, %v at %v", name, n, err, at, c.n, c.err, c.at)
		}
	}
}
