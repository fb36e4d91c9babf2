package faults

import (
	"fmt"
	"slices"
	"time"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/internal/draw"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

// hosts is what the injector knows about nodes.
type hosts struct {
	byID    map[network.NodeID]*host
	unusual []string // every name that a node has asked about
}

type host struct {
	late    bool
	outage  *firing // the crash that keeps it down
	crashes int
	drifts  []*firing
	asks    map[string]int
}

func (in *injector) host(id network.NodeID) *host {
	if in.byID[id] == nil {
		put(&in.byID, id, new(host))
	}
	return in.byID[id]
}

// Late reports whether the node waits for a [Join] entry.
func (in *injector) Late(id network.NodeID) bool { return in.byID[id] != nil && in.byID[id].late }

func (in *injector) strikeNode(f *firing) {
	node, h := in.net.Node(f.Node), in.host(f.Node)
	switch {
	case f.Kind == Input:
		in.count(f)
		backstage.Of(in.net).Feed(f.Node, f.Name, f.Value)
	case f.Kind == Clock:
		in.skew(f)
	case f.Kind == Join && h.late:
		in.count(f)
		h.late = false
		in.start(f.Node, Join)
	case f.Kind == Restart && h.outage != nil:
		in.count(f)
		in.end(h.outage)
	case node == nil:
	case f.Kind == Restart:
		in.crash(f)
		in.end(f)
	case f.Kind == Crash:
		in.crash(f)
	case f.Kind == Pause:
		in.count(f)
		in.nodeEvent(Pause, f.Node)
		backstage.Of(node).Pause()
		in.begin(f, func() {
			if node.Alive() {
				in.nodeEvent(Resume, f.Node)
				backstage.Of(node).Resume()
			}
		})
	}
}

func (in *injector) nodeEvent(kind Kind, id network.NodeID) {
	backstage.Of(in.loop).Emit(sim.Event{Type: sim.Fault, Fault: string(kind), Node: string(id)})
}

func (in *injector) crash(f *firing) {
	in.count(f)
	in.nodeEvent(Crash, f.Node)
	h := in.host(f.Node)
	h.outage = f
	in.net.Crash(f.Node)
	in.begin(f, func() {
		h.outage = nil
		in.start(f.Node, Restart)
	})
}

func (in *injector) start(id network.NodeID, why Kind) {
	in.nodeEvent(why, id)
	if _, err := in.net.Start(id); err != nil {
		backstage.Of(in.loop).Fail(err)
	}
}

func (in *injector) skew(f *firing) {
	machine := backstage.Of(in.net).Host(f.Node)
	announceEnd := in.announce(f, f.Node, "", fmt.Appendf(nil, `{"jump":%d,"drift":%d}`, f.By, f.Drift))
	h := in.host(f.Node)
	adjust := func(jump time.Duration, drifts []*firing) {
		before := h.drift()
		h.drifts = drifts
		backstage.Of(machine).SkewClock(jump, h.drift()-before)
	}
	if f.Drift == 0 {
		adjust(f.By, h.drifts)
	} else {
		adjust(f.By, append(h.drifts, f))
	}
	in.begin(f, func() {
		adjust(-f.By, slices.DeleteFunc(slices.Clone(h.drifts), func(other *firing) bool { return other == f }))
		announceEnd()
	})
}

// drift is that of the latest entry in force. Drifts that added up could stop a clock.
func (h *host) drift() int64 {
	if len(h.drifts) == 0 {
		return 0
	}
	return h.drifts[len(h.drifts)-1].Drift
}

// Unusual implements transit.Injector.
func (in *injector) Unusual(id network.NodeID, name string) bool {
	h := in.host(id)
	put(&h.asks, name, h.asks[name]+1)
	if !slices.Contains(in.unusual, name) {
		in.unusual = append(in.unusual, name)
	}
	var odds draw.Odds
	for _, u := range in.plan.Unusual {
		if u.Name == name && in.byChance() {
			odds = draw.OddsOf(u.Chance)
		}
	}
	nth := h.asks[name]
	if strikers := in.strikers(happening{kind: asked, name: name, node: id}); len(strikers) > 0 {
		in.count(strikers[0])
	} else if in.key.Named(string(id)).Named(name).With(uint64(nth)).With(forUnusual).Hits(odds) {
		in.count(&firing{Entry: Entry{Kind: Switch, Name: name, Node: id, Match: Match{Nth: nth}}, index: byOdds})
	} else {
		return false
	}
	backstage.Of(in.loop).Emit(sim.Event{Type: sim.Fault, Fault: string(Switch), Node: string(id), Name: name})
	return true
}

// SyncTime and Survivors give package sim's disks their faults.
func (in *injector) SyncTime(node string, nth uint64) time.Duration {
	return in.plan.Disk.Sync.draw(in.key.Named(node).With(nth).With(forSync))
}

func (in *injector) Survivors(node string, sizes []int) (whole, torn int) {
	id := network.NodeID(node)
	h := in.host(id)
	h.crashes++
	strikers := in.strikers(happening{kind: crashed, node: id})
	var f *firing
	switch key := in.key.Named(node).With(uint64(h.crashes)).With(forTear); {
	case len(sizes) == 0:
		return 0, 0
	case len(strikers) > 0:
		f = strikers[0]
	case in.byChance() && key.Hits(draw.OddsOf(in.plan.Disk.Tear)):
		f = &firing{Entry: Entry{Kind: Tear, Node: id, Match: Match{Nth: h.crashes}}, index: byOdds}
		if f.Keep = int(key.With(0).Below(uint64(len(sizes) + 1))); f.Keep < len(sizes) {
			f.Byte = int(key.With(1).Below(uint64(sizes[f.Keep])))
		}
	default:
		return 0, 0
	}
	in.count(f)
	backstage.Of(in.loop).Emit(sim.Event{Type: sim.Fault, Fault: string(Tear), Node: string(id),
		Value: fmt.Appendf(nil, `{"keep":%d,"bytes":%d}`, f.Keep, f.Byte)})
	return f.Keep, f.Byte
}
