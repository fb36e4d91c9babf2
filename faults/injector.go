package faults

import (
	"errors"
	"fmt"
	"slices"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/internal/draw"
	"github.com/simrun/simrun/internal/transit"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

// An Injector carries out a [Plan] on one network. Package scenarios makes one
// for each run; only a program that sets up its own network needs to.
type Injector struct{ injectorDoor }

type (
	injectorDoor = backstage.Door[injector]
	packet       = transit.Packet[network.NodeID]
)

// Heal ends every fault for good: crashed nodes restart, held messages go on,
// odds are off, and only joins and inputs still fire. Latency, bandwidth and
// size limits remain.
func (in *Injector) Heal() { backstage.Of(in).heal() }

// Outcome returns what the plan has done so far.
func (in *Injector) Outcome() Outcome { return backstage.Of(in).outcome() }

type injector struct {
	net    *network.Network
	loop   *sim.Loop
	plan   Plan
	key    draw.Key
	source draw.Key
	healed bool

	active []*firing // those that last and have begun, oldest first
	watches
	traffic
	hosts
	ledger
}

// Inject sets a plan going on a network that has all its nodes. The plan's times
// count from this call, and a network takes only one. The caller starts each
// node that no [Join] entry names.
func Inject(net *network.Network, plan Plan) (*Injector, error) {
	if err := plan.validate(); err != nil {
		return nil, err
	}
	if backstage.Of(net).HasInjector() {
		return nil, errors.New("the network has a plan of faults already")
	}
	public := new(Injector)
	in := backstage.Of(&public.injectorDoor)
	*in = injector{net: net, loop: backstage.Of(net).Loop(), plan: plan, source: draw.Name("faults")}
	in.key = draw.Key(in.loop.NewRand("faults").Uint64())
	in.fired = make([]bool, len(plan.Entries))
	for index, e := range plan.Entries {
		for _, id := range e.nodeFields() {
			if *id != Self && *id != Peer && backstage.Of(net).Host(*id) == nil {
				return nil, fmt.Errorf("fault entry %d (%s) names %s, but there is no such node", index+1, e.Kind, *id)
			}
		}
		in.arm(index)
	}
	for _, link := range plan.Links {
		for _, id := range [...]network.NodeID{link.From, link.To} {
			if id != "" && backstage.Of(net).Host(id) == nil {
				return nil, fmt.Errorf("a link names %s, but there is no such node", id)
			}
		}
	}
	in.listen()
	backstage.Of(net).SetInjector(in)
	backstage.Of(in.loop).SetDisks(in)
	return public, nil
}

func (in *injector) heal() {
	in.healed = true
	backstage.Of(in.loop).Emit(sim.Event{Type: sim.Fault, Fault: "settle"})
	in.endAll(func(*firing) bool { return true })
}

func (in *injector) endAll(picked func(*firing) bool) {
	for _, f := range slices.Clone(in.active) {
		if picked(f) {
			in.end(f)
		}
	}
}

// byChance reports whether odds apply now.
func (in *injector) byChance() bool { return !in.healed && !in.plan.NoChance }
