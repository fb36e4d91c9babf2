package fuzz

import (
	"cmp"
	"maps"
	"slices"

	"github.com/simrun/simrun/faults"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/scenarios"
	"github.com/simrun/simrun/sim"
)

// A space is all that a search may vary about a scenario.
type space struct {
	base   scenarios.Scenario
	about  scenarios.Description
	kinds  []faults.Kind
	sizes  []int // in rising order; empty if the size is fixed
	params []choice
	// sizePinned says that the scenario allows one size only, even when shrunk.
	sizePinned bool
}

type choice struct {
	name   string
	values []string
}

func newSpace(s scenarios.Scenario) (*space, error) {
	about, err := s.Describe()
	if err != nil {
		return nil, err
	}
	sp := &space{base: s, about: about, kinds: s.Search.Faults, sizes: s.Search.Nodes, sizePinned: len(s.Search.Nodes) == 1}
	if sp.kinds == nil {
		sp.kinds = about.Tolerates
	}
	if sp.sizes == nil && s.Nodes == 0 {
		sp.sizes = about.Sizes
	}
	if sp.sizes = slices.Sorted(slices.Values(sp.sizes)); !about.Resizable || s.Topology.Edges != nil {
		sp.sizes = nil
	}
	for _, p := range about.Params {
		values, listed := s.Search.Params[p.Name]
		if _, pinned := s.Params[p.Name]; !listed && !pinned {
			values = p.Search
		}
		if len(values) > 0 {
			sp.params = append(sp.params, choice{p.Name, values})
		}
	}
	sp.base.Search, sp.base.Violates = scenarios.SearchSpace{}, ""
	return sp, nil
}

// A setup is one point of the space, before the search has added faults.
type setup struct {
	scenarios.Scenario
	members, clients []network.NodeID
}

func (sp *space) draw(r *sim.Rand, seed uint64) (setup, error) {
	s := sp.base
	s.Seed = seed
	// Without a healed phase, correct code would fail its eventually-properties.
	s.Settle = cmp.Or(s.Settle, s.Duration)
	for _, p := range sp.params {
		s = withParam(s, p.name, sim.Pick(r, p.values))
	}
	if len(sp.sizes) > 0 {
		s.Nodes = sim.Pick(r, sp.sizes)
		if r.IntN(2) == 0 { // a small cluster runs sooner, and takes fewer faults to break
			s.Nodes = min(s.Nodes, sim.Pick(r, sp.sizes))
		}
	}
	// A storm takes many seconds to reach the usual limit.
	if n := max(s.Nodes, len(sp.about.Members)) + len(sp.about.Clients); n < smallCluster {
		s.Limits.InFlight = cmp.Or(s.Limits.InFlight, smallClusterInFlight)
	}
	return fit(s)
}

const (
	smallCluster         = 32
	smallClusterInFlight = 50_000
)

func withParam(s scenarios.Scenario, name, value string) scenarios.Scenario {
	params := map[string]string{}
	maps.Copy(params, s.Params)
	params[name], s.Params = value, params
	return s
}

// fit removes what names a node that the scenario, with its present size and
// parameters, does not have. The result shares no list of faults with s.
func fit(s scenarios.Scenario) (setup, error) {
	about, err := s.Describe()
	if err != nil {
		return setup{}, err
	}
	present := map[network.NodeID]bool{"": true, faults.Self: true, faults.Peer: true}
	for _, id := range slices.Concat(about.Members, about.Clients) {
		present[id] = true
	}
	absent := func(id network.NodeID) bool { return !present[id] }
	prune := func(entries []faults.Entry) (kept []faults.Entry) {
		for _, e := range entries {
			groups := e.Groups
			e.Groups = nil
			for _, group := range groups {
				if group = slices.DeleteFunc(slices.Clone(group), absent); len(group) > 0 {
					e.Groups = append(e.Groups, group)
				}
			}
			if (e.Groups != nil || groups == nil) && !slices.ContainsFunc(e.Nodes(), absent) {
				kept = append(kept, e)
			}
		}
		return kept
	}
	s.Faults.Entries, s.Inputs = prune(s.Faults.Entries), prune(s.Inputs)
	s.Faults.Links = slices.DeleteFunc(slices.Clone(s.Faults.Links), func(l faults.Link) bool { return absent(l.From) || absent(l.To) })
	s.Faults.Unusual = slices.Clone(s.Faults.Unusual)
	return setup{s, about.Members, about.Clients}, nil
}
