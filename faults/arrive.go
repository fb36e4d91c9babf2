package faults

import (
	"slices"
	"time"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/internal/draw"
	"github.com/simrun/simrun/sim"
)

// A laggard is a reordered message. It waits at the end of its link.
type laggard struct {
	packet   packet
	behind   int // how many more later messages may pass it
	patience time.Duration
	timer    *sim.Timer
}

// Arrive implements transit.Injector.
func (in *injector) Arrive(p packet) {
	if len(in.reorders) == 0 {
		in.deliver(p)
		return
	}
	link := in.linkOf(p)
	l := in.reorders[p]
	if l == nil {
		in.deliver(p)
		in.overtake(link, len(link.laggards))
		return
	}
	link.laggards = append(link.laggards, l)
	l.timer = backstage.Of(in.loop).NewTimer(draw.Name("link", string(p.From()), string(p.To())), func() {
		in.overtake(link, in.letGo(link, slices.Index(link.laggards, l)))
	})
	l.timer.Reset(l.patience)
}

// overtake notes that a message has passed the link's first few laggards. The
// oldest whose count is up goes next, and so passes those older still; taking
// them in that order means that none is passed once too often.
func (in *injector) overtake(link *link, passed int) {
	for {
		for _, l := range link.laggards[:passed] {
			l.behind--
		}
		next := slices.IndexFunc(link.laggards, func(l *laggard) bool { return l.behind == 0 })
		if next < 0 {
			return
		}
		passed = in.letGo(link, next)
	}
}

// letGo delivers the link's i-th laggard, and returns how many it passed.
func (in *injector) letGo(link *link, i int) (passed int) {
	l := link.laggards[i]
	link.laggards = slices.Delete(link.laggards, i, i+1)
	l.timer.Stop()
	delete(in.reorders, l.packet)
	in.deliver(l.packet)
	return i
}

func (in *injector) deliver(p packet) {
	if len(in.barriers) == 0 || !in.stopped(p) {
		p.Deliver()
	}
}
