// Package twophase is two-phase commit with presumed abort, written as actors.
// node-0 coordinates a series of transactions, and every other node votes on each.
package twophase

import (
	"time"

	"github.com/simrun/simrun/actors"
	"github.com/simrun/simrun/actors/middleware"
	"github.com/simrun/simrun/faults"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/scenarios"
)

const coordinatorNode network.NodeID = "node-0"

// Prepare asks a participant for its vote.
type Prepare struct {
	Txn int `json:"txn"`
}

// A Vote answers a Prepare. A participant in doubt repeats it to ask for the Decision.
type Vote struct {
	Txn int  `json:"txn"`
	Yes bool `json:"yes"`
}

// A Decision says how a transaction ends.
type Decision struct {
	Txn    int  `json:"txn"`
	Commit bool `json:"commit"`
}

type (
	coordinatorMessage interface{ forCoordinator() }
	participantMessage interface{ forParticipant() }
)

func (Vote) forCoordinator()     {}
func (Decision) forCoordinator() {} // from a poll of its own
func (Prepare) forParticipant()  {}
func (Decision) forParticipant() {}

type config struct {
	transactions    int
	interval, retry time.Duration
	refuse          float64
	bug             string
}

// Algorithm returns "two-phase-commit".
func Algorithm() scenarios.Algorithm {
	return scenarios.Algorithm{Name: "two-phase-commit", Summary: "node-0 commits transactions on all the others or on none; written as actors", Build: build}
}

func build(c *scenarios.Cluster) {
	cfg := config{
		transactions: scenarios.Param[int]{Name: "transactions", Help: "how many to run", Default: 10, Min: 1, Max: 100_000}.Get(c),
		interval:     scenarios.Param[time.Duration]{Name: "interval", Help: "how often one begins", Default: 200 * time.Millisecond, Min: time.Millisecond}.Get(c),
		retry:        scenarios.Param[time.Duration]{Name: "retry", Help: "how long a node waits for an answer before it asks again", Default: 100 * time.Millisecond, Min: time.Millisecond}.Get(c),
		refuse:       scenarios.Param[float64]{Name: "refuse", Help: "the chance that a participant votes no", Default: 0.05, Max: 1}.Get(c),
		bug:          scenarios.Param[string]{Name: "bug", Help: "a mistake to plant", Choices: []string{"decision-not-logged"}}.Get(c),
	}
	c.Marks("voted", "decided", "applied")
	c.Sizes(3, 4, 5)
	c.Tolerates(faults.Drop, faults.Delay, faults.Reorder, faults.Duplicate, faults.Partition, faults.Crash, faults.Tear, faults.Pause, faults.Clock)

	c.StartAll(func(n *network.Node) {
		if n.ID() == coordinatorNode {
			// The switch lets a search race the votes against the end of a poll.
			jitter := middleware.Jitter(middleware.JitterOptions{Delay: cfg.retry, Switch: "slow-actor"})
			start(n, coordinator(cfg), jitter)
		} else {
			start(n, participant(cfg), nil)
		}
	})
	declareProperties(c)
}

// start runs an actor that reports by marks, and so has no output.
func start[M any](n *network.Node, root actors.Actor[M], through actors.Middleware) {
	actors.Start(n, func(actors.Handle[struct{}]) actors.Actor[M] { return root }, actors.Options{Middleware: through})
}
