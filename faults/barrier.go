package faults

import (
	"encoding/json"
	"slices"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/network"
)

// A barrier stops messages, both when they leave and when they arrive.
type barrier struct {
	firing *firing
	blocks func(from, to network.NodeID) bool
}

func (in *injector) raiseBarrier(f *firing) {
	var announceEnd func()
	b := barrier{firing: f}
	switch f.Kind {
	case Isolate:
		b.blocks = in.between([][]network.NodeID{{f.Node}})
		announceEnd = in.announce(f, f.Node, "", nil)
	case Partition:
		b.blocks = in.between(f.Groups)
		groups, _ := json.Marshal(f.Groups) // lists of strings always encode
		announceEnd = in.announce(f, "", "", groups)
	case Cut:
		is := func(end, id network.NodeID) bool { return end == id || end == "" && backstage.Of(in.net).IsMember(id) }
		b.blocks = func(from, to network.NodeID) bool { return from != to && is(f.Match.From, from) && is(f.Match.To, to) }
		announceEnd = in.announce(f, f.Match.From, f.Match.To, nil)
	}
	in.barriers = append(in.barriers, b)
	in.begin(f, func() {
		in.barriers = slices.DeleteFunc(in.barriers, func(b barrier) bool { return b.firing == f })
		announceEnd()
	})
}

func (in *injector) between(groups [][]network.NodeID) func(from, to network.NodeID) bool {
	const unnamed = 0
	side := map[network.NodeID]int{}
	for i, group := range groups {
		for _, id := range group {
			side[id] = i + 1
		}
	}
	takesSides := func(id network.NodeID, s int) bool {
		return s != unnamed || len(groups) == 1 && backstage.Of(in.net).IsMember(id)
	}
	return func(from, to network.NodeID) bool {
		a, b := side[from], side[to]
		return a != b && takesSides(from, a) && takesSides(to, b)
	}
}

// stopped drops the packet if a barrier stands in its way.
func (in *injector) stopped(p packet) bool {
	for _, b := range in.barriers {
		if b.blocks(p.From(), p.To()) {
			p.Drop(string(Partition))
			return true
		}
	}
	return false
}
