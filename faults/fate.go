package faults

import (
	"time"

	"github.com/simrun/simrun/internal/draw"
)

// What a draw is for. The numbers are part of every trace.
const (
	forLatency = iota
	forDrop
	forCorrupt
	forSpike
	forDuplicate
	forReorder
	forCopyLatency
	forSync
	forTear
	forUnusual
)

// A fate is the faults that strike one message: at most one of each kind.
type fate struct {
	drop, corrupt, delay, duplicate, reorder, hold *firing
}

// add takes the fault unless one of its kind is there already.
func (fate *fate) add(f *firing) {
	slot := &fate.hold
	switch f.Kind {
	case Drop:
		slot = &fate.drop
	case Corrupt:
		slot = &fate.corrupt
	case Delay:
		slot = &fate.delay
	case Duplicate:
		slot = &fate.duplicate
	case Reorder:
		slot = &fate.reorder
	}
	if *slot == nil {
		*slot = f
	}
}

// addEntries adds what the plan's entries hold for the packet.
func (in *injector) addEntries(fate *fate, p packet) {
	if len(in.pinpoints) > 0 && !in.healed {
		for _, index := range in.pinpoints[matchFor(p)] {
			fate.add(&firing{Entry: in.plan.Entries[index], index: index})
		}
	}
	if in.waiting[sent] > 0 || len(in.ambushes) > 0 {
		for _, f := range in.strikers(happening{sent, p.Type(), p.From(), p.To()}) {
			fate.add(f)
		}
	}
}

// addDraws adds what the odds hold for the packet, each as the entry that would
// do the same. From here on, a drawn fault and a written one take one path.
func (in *injector) addDraws(fate *fate, p packet, c *conditions, key draw.Key) {
	add := func(e Entry) {
		e.Match = matchFor(p)
		fate.add(&firing{Entry: e, index: byOdds})
	}
	if in.drawDrop(p, c, key.With(forDrop)) {
		add(Entry{Kind: Drop})
	}
	if k := key.With(forCorrupt); k.Hits(c.corrupt) {
		add(Entry{Kind: Corrupt, Byte: int(k.With(0).Below(uint64(len(p.Bytes())))), Xor: 1 << k.With(1).Below(8)})
	}
	if k := key.With(forSpike); k.Hits(c.spike) {
		// Whole microseconds read better in a saved scenario.
		add(Entry{Kind: Delay, By: max(c.SpikeBy.draw(k.With(0)).Truncate(time.Microsecond), time.Microsecond)})
	}
	if key.With(forDuplicate).Hits(c.duplicate) {
		add(Entry{Kind: Duplicate})
	}
	if k := key.With(forReorder); k.Hits(c.reorder) {
		add(Entry{Kind: Reorder, Behind: 1 + int(k.With(0).Below(uint64(c.ReorderWindow))), By: c.ReorderHold})
	}
}

func (in *injector) drawDrop(p packet, c *conditions, key draw.Key) bool {
	if c.leaveBurst == 0 {
		return key.Hits(c.drop)
	}
	l := in.linkOf(p)
	switch {
	case !l.started:
		l.started, l.inBurst = true, key.Hits(c.drop)
	case l.inBurst:
		l.inBurst = !key.Hits(c.leaveBurst)
	default:
		l.inBurst = key.Hits(c.enterBurst)
	}
	return l.inBurst
}

func (f *fate) spared() bool { return *f == fate{} }
