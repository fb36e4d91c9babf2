package scenarios_test

import (
	"iter"
	"maps"
	"strings"
	"testing"
	"time"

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

func TestARunOfNoTimeWarns(t *testing.T) {
	r := mustRun(t, scenarios.Scenario{Algorithm: scenarios.Algorithm{Build: func(c *scenarios.Cluster) { c.StartAll(func(*network.Node) {}) }}}, scenarios.Options{})
	if got := strings.Join(r.Warnings(), "\n"); !strings.Contains(got, "no time passed") {
		t.Errorf("got %q", got)
	}
}

func TestARunThatANodeStopsIsJudgedThere(t *testing.T) {
	r := mustRun(t, scenarios.New(scenarios.Algorithm{Build: func(c *scenarios.Cluster) {
		done := false
		c.Start("node-0", func(n *network.Node) {
			n.After(time.Second, n.Loop().Stop)
			n.After(2*time.Second, func() { done = true })
		})
		c.Eventually("done", func() bool { return done })
	}}), scenarios.Options{})
	if r.Property != "done" || r.Time != time.Second {
		t.Errorf("got %s of %q at %v", r.Verdict, r.Property, r.Time)
	}
}

func TestEachExposedTypeReachesItsOwnInvariant(t *testing.T) {
	var numbers, words int
	mustRun(t, scenarios.New(scenarios.Algorithm{Build: func(c *scenarios.Cluster) {
		c.Start("node-0", func(n *network.Node) { n.Expose(1); n.Expose("two"); n.Expose(3) })
		check.Invariant(c, "numbers", func(states iter.Seq2[network.NodeID, int]) error {
			numbers += maps.Collect(states)["node-0"]
			return nil
		})
		check.Invariant(c, "words", func(states iter.Seq2[network.NodeID, string]) error {
			words += len(maps.Collect(states))
			return nil
		})
	}}), scenarios.Options{})
	if numbers != 3 || words != 1 {
		t.Errorf("the invariants saw the number %d and %d words", numbers, words)
	}
}
