package check

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/internal/payload"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

// A Set holds the properties of one run. A scenarios.Cluster embeds one.
type Set struct{ setDoor }

type setDoor = backstage.Door[judge]

// A Scope is a *[Set], or a type that embeds one such as *scenarios.Cluster.
type Scope interface{ judge() *judge }

func (s *Set) judge() *judge { return backstage.Of(&s.setDoor) }

// A Kind says how a [Property] is judged.
type Kind string

// The kinds of property.
const (
	Always     Kind = "always"
	Eventually Kind = "eventually"
	Sometimes  Kind = "sometimes"
)

// A Property is one named claim about a run.
type Property struct {
	Name string
	Kind Kind

	live     bool // it reads nodes, so logs cannot judge it
	eachTurn func() error
	holds    func() bool
	explain  func() string
	atEnd    func() *finding
	seen     bool
}

// Explain sets how a broken eventually-property says what is missing.
func (p *Property) Explain(why func() string) { p.explain = why }

func (j *judge) add(p *Property) *Property {
	j.properties = append(j.properties, p)
	return p
}

// Always declares that broken returns nil after every turn of any node.
func (s *Set) Always(name string, broken func() error) {
	s.judge().add(&Property{Name: name, Kind: Always, eachTurn: broken})
}

// Eventually declares that holds returns true at the end of the run.
func (s *Set) Eventually(name string, holds func() bool) *Property {
	return s.judge().add(&Property{Name: name, Kind: Eventually, holds: holds})
}

// Sometimes declares that holds returns true at some point of some run.
func (s *Set) Sometimes(name string, holds func() bool) {
	s.judge().add(&Property{Name: name, Kind: Sometimes, holds: holds})
}

// Up returns the nodes that are up now, clients included, in order.
func (s *Set) Up() []network.NodeID {
	return slices.SortedFunc(maps.Keys(s.judge().up), network.NodeID.Compare)
}

// Settled reports whether the faults have been healed for good.
func (s *Set) Settled() bool { return s.judge().settled }

// A Mark is what a node told the world, with its value decoded.
type Mark[T any] struct {
	Node  network.NodeID
	Time  time.Duration
	Value T
}

// OnMark calls observe with each mark of the given name, to keep the state that
// properties judge. A value that does not fit T ends the run.
func OnMark[T any](scope Scope, mark string, observe func(Mark[T])) {
	j := scope.judge()
	if j.onMark == nil {
		j.onMark = map[string][]func(sim.Event){}
	}
	scratch, parser := new(T), payload.ParserOf[T]()
	j.onMark[mark] = append(j.onMark[mark], func(e sim.Event) {
		var zero T
		*scratch = zero
		if err := parser.Parse(e.Value, scratch); err != nil {
			j.violate(marksDecode, fmt.Errorf("the value of %s's mark %q does not fit %T: %w%s", e.Node, mark, zero, err, clashHint(mark)))
			return
		}
		observe(Mark[T]{network.NodeID(e.Node), e.Time, *scratch})
	})
}

// marksDecode is the property that a mark of the wrong type breaks.
const marksDecode = "marks-decode"

// AlwaysOnMark declares that broken returns nil for each mark of the given
// name. A property that spans several marks is declared once for each.
func AlwaysOnMark[T any](scope Scope, name, mark string, broken func(Mark[T]) error) {
	j := scope.judge()
	j.add(&Property{Name: name, Kind: Always})
	OnMark(scope, mark, func(m Mark[T]) {
		if err := broken(m); err != nil {
			j.violate(name, err)
		}
	})
}

// Invariant declares that broken returns nil after every turn of any node. It
// is given, in id order, the state of each member that is up and has exposed an
// S. A node that is stalled in the middle of a callback is left out. If nodes
// expose only other types, the verdict is unknown.
func Invariant[S any](scope Scope, name string, broken func(states iter.Seq2[network.NodeID, S]) error) {
	j := scope.judge()
	var members []network.NodeID
	var fitted bool
	var misfit any
	stateOf := func(n *network.Node) (state S, ok bool) {
		for _, exposed := range backstage.Of(j.net).Exposed(n) {
			if state, ok = exposed.(S); ok {
				fitted = true
				break
			}
			misfit = exposed
		}
		return state, ok
	}
	states := func(yield func(network.NodeID, S) bool) {
		if members == nil {
			members = j.net.Members()
		}
		for _, id := range members {
			if n := j.net.Node(id); n != nil && !backstage.Of(n).Stalled() {
				if state, ok := stateOf(n); ok && !yield(id, state) {
					return
				}
			}
		}
	}
	j.add(&Property{Name: name, Kind: Always, live: true, eachTurn: func() error { return broken(states) },
		atEnd: func() *finding {
			if fitted || misfit == nil {
				return nil
			}
			return &finding{Property: name, Unknown: true, Time: j.time(),
				Message: fmt.Sprintf("it judged nothing: it takes %v, but nodes expose %T", reflect.TypeFor[S](), misfit)}
		}})
}
