package faults

import (
	"fmt"
	"slices"
	"time"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

// A firing is one go of an entry, with Self and Peer filled in.
type firing struct {
	Entry
	index int // in the plan; byOdds if the seed decided it
	turn  int // which of the entry's Times this is, from 0

	counted     bool
	ended       bool
	undo        func()
	stopWaiting func() // for its Until
	held        []heldPacket
}

const (
	byOdds    = -1
	maxActive = 100_000
)

// arm makes an entry wait for its moment.
func (in *injector) arm(index int) {
	e := &in.plan.Entries[index]
	if e.Kind == Join {
		in.host(e.Node).late = true
	}
	switch {
	case e.pinpointed():
		in.pinpoint(index)
	case e.Kind == Tear && e.At == 0 && e.When == Cue{}:
		in.fire(&firing{Entry: *e, index: index}) // so that it counts a crash at time zero
	case e.When != Cue{} && e.At == 0:
		in.awaitCue(index, 0, e.When.Nth)
	case e.When != Cue{}:
		in.after(e.At, func() { in.awaitCue(index, 0, e.When.Nth) })
	default:
		in.after(e.At, func() { in.fire(&firing{Entry: *e, index: index}) })
	}
}

func (in *injector) awaitCue(index, turn, nth int) {
	e := &in.plan.Entries[index]
	in.await(e.When.pattern(), nth, index, turn, func(cue happening) {
		if in.disarmed(e) {
			return
		}
		if e.Times == Always || turn+1 < e.Times {
			in.awaitCue(index, turn+1, 1)
		}
		f := &firing{Entry: *e, index: index, turn: turn}
		for _, id := range f.nodeFields() {
			switch *id {
			case Self:
				*id = cue.node
			case Peer:
				*id = cue.peer
			}
			if backstage.Of(in.net).Host(*id) == nil {
				return // a corrupted message can name any sender
			}
		}
		in.after(e.After, func() { in.fire(f) })
	})
}

// after runs f in d. With no delay, f comes before anything else at this instant.
func (in *injector) after(d time.Duration, f func()) {
	if d == 0 {
		backstage.Of(in.loop).Defer(f)
	} else {
		backstage.Of(in.loop).NewTimer(in.source, f).Reset(d)
	}
}

func (in *injector) disarmed(e *Entry) bool { return in.healed && e.Kind != Join && e.Kind != Input }

func (in *injector) fire(f *firing) {
	if in.disarmed(&f.Entry) {
		return
	}
	switch f.Kind {
	case Partition, Isolate, Cut:
		in.raiseBarrier(f)
	case Heal:
		in.endOthers(f, func(other *firing) bool { return other.Kind == Partition || other.Kind == Isolate || other.Kind == Cut })
	case Release:
		in.endOthers(f, func(other *firing) bool {
			return other.Kind == Hold && f.Match.covers(other.Match.From, other.Match.To, other.Match.Type)
		})
	case Resume:
		in.endOthers(f, func(other *firing) bool { return other.Kind == Pause && other.Node == f.Node })
	case Degrade:
		in.degrade(f)
	case Crash, Restart, Pause, Clock, Join, Input:
		in.strikeNode(f)
	default:
		in.lieInWait(f)
	}
}

// endOthers is the work of the entries that only end other faults.
func (in *injector) endOthers(f *firing, picked func(*firing) bool) {
	if slices.ContainsFunc(in.active, picked) {
		in.count(f)
		in.endAll(picked)
	}
}

// lieInWait starts a fault that strikes when something comes by: a message, an
// ask of Unusual, or a crash.
func (in *injector) lieInWait(f *firing) {
	pattern := happening{sent, f.Match.Type, f.Match.From, f.Match.To}
	switch f.Kind {
	case Switch:
		pattern = happening{kind: asked, name: f.Name, node: f.Node}
	case Tear:
		pattern = happening{kind: crashed, node: f.Node}
	}
	if f.Match.Nth > 0 {
		in.await(pattern, f.Match.Nth, f.index, f.turn, func(happening) { in.caught = append(in.caught, f) })
		return
	}
	in.ambushes = append(in.ambushes, ambush{pattern, f})
	in.begin(f, func() {
		in.ambushes = slices.DeleteFunc(in.ambushes, func(a ambush) bool { return a.firing == f })
		in.releaseHeld(f)
	})
}

// An ambush strikes all that fits its pattern while it lasts.
type ambush struct {
	pattern happening
	firing  *firing
}

// strikers counts a happening, and returns the firings that strike it: first
// those that pick it alone. The result is good until the next call.
func (in *injector) strikers(h happening) []*firing {
	in.caught = in.caught[:0]
	in.notice(h)
	if in.healed {
		return nil
	}
	for _, a := range in.ambushes {
		p := &a.pattern
		if p.kind == h.kind && (Match{From: p.node, To: p.peer, Type: p.name}).covers(h.node, h.peer, h.name) {
			in.caught = append(in.caught, a.firing)
		}
	}
	return in.caught
}

// begin arranges for undo to run when the firing ends.
func (in *injector) begin(f *firing, undo func()) {
	f.undo = undo
	if in.active = append(in.active, f); len(in.active) > maxActive {
		backstage.Of(in.loop).Fail(fmt.Errorf(`%w: more than %d faults are in force at once; give the %s a "for"`, sim.ErrTooMany, maxActive, f.Kind))
	}
	if f.For > 0 {
		in.after(f.For, func() { in.end(f) })
	}
	if f.Until != (Cue{}) {
		f.stopWaiting = in.await(f.Until.pattern(), f.Until.Nth, f.index, f.turn, func(happening) { in.after(0, func() { in.end(f) }) })
	}
}

func (in *injector) end(f *firing) {
	if f.ended {
		return
	}
	f.ended = true
	in.active = slices.DeleteFunc(in.active, func(other *firing) bool { return other == f })
	if f.stopWaiting != nil {
		f.stopWaiting()
	}
	f.undo()
}

// announce emits the event of a fault that begins. It returns a function that
// emits the matching end: the same fields, as a "heal" named for the kind.
func (in *injector) announce(f *firing, node, peer network.NodeID, value []byte) (announceEnd func()) {
	in.count(f)
	e := sim.Event{Type: sim.Fault, Fault: string(f.Kind), Node: string(node), Peer: string(peer), Value: value}
	backstage.Of(in.loop).Emit(e)
	return func() {
		e.Fault, e.Name = string(Heal), e.Fault
		backstage.Of(in.loop).Emit(e)
	}
}
