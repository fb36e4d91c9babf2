package faults

import (
	"cmp"
	"fmt"
	"time"

	"github.com/simrun/simrun/sim"
)

// maxBacklog is how long a message may queue for a link's bandwidth.
const maxBacklog = time.Second

// Depart implements transit.Injector.
func (in *injector) Depart(p packet) {
	c, key := in.flowOf(p)
	key = key.With(p.Nth())
	if c.plain && len(in.pinpoints)+in.waiting[sent]+len(in.ambushes)+len(in.barriers) == 0 {
		p.Travel(c.Delay.draw(key.With(forLatency)))
		return
	}
	var fate fate
	in.addEntries(&fate, p)
	if c.byChance && in.byChance() {
		in.addDraws(&fate, p, c, key)
	}
	if in.stopped(p) {
		return
	}
	if c.MaxSize > 0 && len(p.Bytes()) > c.MaxSize {
		p.Drop("oversize")
		return
	}
	var onWire time.Duration
	if c.Bandwidth > 0 {
		l, now := in.linkOf(p), in.loop.Now()
		if l.busyUntil-now > maxBacklog {
			p.Drop("congestion")
			return
		}
		l.busyUntil = max(l.busyUntil, now) + time.Duration(int64(len(p.Bytes()))*8*int64(time.Second)/c.Bandwidth)
		onWire = l.busyUntil - now
	}
	travel := sum(onWire, c.Delay.draw(key.With(forLatency)))
	if fate.spared() {
		p.Travel(travel)
		return
	}
	in.strike(p, &fate, travel, sum(onWire, c.Delay.draw(key.With(forCopyLatency))))
}

// strike sends a packet on its way with its faults.
func (in *injector) strike(p packet, fate *fate, travel, copyTravel time.Duration) {
	if f := fate.drop; f != nil {
		in.count(f)
		p.Drop(string(Drop))
		return
	}
	// The copy is made first, so that the other faults are the original's alone.
	if f := fate.duplicate; f != nil {
		in.report(f, p, `{"by":%d}`, f.By)
		if twin := p.Duplicate(); f.Until != (Cue{}) && f.Match.Nth > 0 {
			in.hold(f, twin, sum(copyTravel, f.By))
		} else {
			twin.Travel(sum(copyTravel, f.By))
		}
	}
	if f := fate.corrupt; f != nil {
		at, xor := f.Byte%len(p.Bytes()), cmp.Or(f.Xor, 1)
		in.report(f, p, `{"byte":%d,"xor":%d}`, at, xor)
		p.Corrupt(at, xor)
	}
	if f := fate.delay; f != nil {
		in.report(f, p, `{"by":%d}`, f.By)
		travel = sum(travel, f.By)
	}
	if f := fate.reorder; f != nil {
		l := &laggard{packet: p, behind: max(f.Behind, 1), patience: cmp.Or(f.By, defaultReorderHold)}
		in.report(f, p, `{"behind":%d}`, l.behind)
		put(&in.reorders, p, l)
	}
	if f := fate.hold; f != nil {
		in.count(f)
		p.Report(string(Hold), nil)
		in.hold(f, p, travel)
		return
	}
	p.Travel(travel)
}

func (in *injector) report(f *firing, p packet, format string, numbers ...any) {
	in.count(f)
	p.Report(string(f.Kind), fmt.Appendf(nil, format, numbers...))
}

type heldPacket struct {
	packet packet
	travel time.Duration
}

func (in *injector) hold(f *firing, p packet, travel time.Duration) {
	f.held = append(f.held, heldPacket{p, travel})
	if f.undo == nil { // it picks one message, and begins only now
		in.begin(f, func() { in.releaseHeld(f) })
	}
}

func (in *injector) releaseHeld(f *firing) {
	for _, h := range f.held {
		h.packet.Report(string(Release), nil)
		h.packet.Travel(h.travel)
	}
	f.held = nil
}

func sum(a, b time.Duration) time.Duration { return a + min(b, sim.Forever-a) }
