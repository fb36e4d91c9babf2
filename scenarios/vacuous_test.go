package scenarios_test

import (
	"iter"
	"strings"
	"testing"

	"github.com/simrun/simrun/faults"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/scenarios"
	"github.com/simrun/simrun/scenarios/check"
)

func TestAPropertyOnAMisspeltMarkIsRefused(t *testing.T) {
	_, err := scenarios.New(scenarios.Algorithm{Build: func(c *scenarios.Cluster) {
		c.Marks("elected")
		c.StartAll(func(*network.Node) {})
		check.OnMark(c, "elcted", func(check.Mark[int]) {})
	}}).Describe()
	if err == nil || !strings.Contains(err.Error(), `did you mean "elected"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnInvariantOnTheWrongTypeDoesNotPass(t *testing.T) {
	r, err := scenarios.Run(t.Context(), scenarios.New(scenarios.Algorithm{Build: func(c *scenarios.Cluster) {
		c.StartAll(func(n *network.Node) { n.Expose(new(int)) })
		check.Invariant(c, "positive", func(states iter.Seq2[network.NodeID, int]) error {
			for range states {
			}
			return nil
		})
	}}), scenarios.Options{})
	if err != nil || r.Verdict != scenarios.Unknown || !strings.Contains(r.Message, "takes int, but nodes expose *int") {
		t.Errorf("got %s %q, %v", r.Verdict, r.Message, err)
	}
}

func TestAPassWithAMisspeltMessageTypeWarns(t *testing.T) {
	s := scenarios.New(scenarios.Algorithm{Build: func(c *scenarios.Cluster) {
		c.StartAll(func(n *network.Node) {
			network.On(n, "PNIG", func(network.NodeID, int) {})
			n.Send("node-0", "PING", 1)
		})
	}})
	r, err := scenarios.Run(t.Context(), s, scenarios.Options{})
	if got := strings.Join(r.Warnings(), "\n"); err != nil || !strings.Contains(got, "PING") || !strings.Contains(got, "no_handler") {
		t.Errorf("got %q, %v", got, err)
	}
	s.Faults.Add(faults.Link{Corrupt: 1})
	if r, err := scenarios.Run(t.Context(), s, scenarios.Options{}); err != nil || r.Misuse != "" {
		t.Errorf("with corruption: got %q, %v", r.Misuse, err)
	}
}
