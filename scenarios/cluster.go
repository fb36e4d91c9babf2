package scenarios

import (
	"fmt"
	"maps"
	"slices"

	"github.com/simrun/simrun/faults"
	"github.com/simrun/simrun/internal/backstage"
	"github.com/simrun/simrun/internal/literal"
	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/scenarios/check"
)

// A Cluster collects what an [Algorithm] declares for one run. Properties are
// declared through the embedded set, and through the functions of package check.
type Cluster struct {
	check.Set
	scenario *Scenario
	nodes    []declaredNode
	plan     faults.Plan
	about    Description
	err      error
}

type declaredNode struct {
	id      network.NodeID
	program func(*network.Node)
	client  bool
}

// A Description is what an algorithm declared for one scenario.
type Description struct {
	Members, Clients []network.NodeID
	Params           []ParamInfo
	Properties       []check.Property
	Marks            []string
	Tolerates        []faults.Kind
	Sizes            []int
	// Resizable says that the algorithm takes its size from the scenario.
	Resizable bool
	// Faults holds those that the algorithm itself declared.
	Faults faults.Plan
}

// Nodes returns the ids that the scenario asks for: node-0 and up.
func (c *Cluster) Nodes() []network.NodeID {
	c.about.Resizable = true
	ids := make([]network.NodeID, c.scenario.size())
	for i := range ids {
		ids[i] = network.ID(i)
	}
	return ids
}

// Start adds a member. Its program runs when the run begins, and again from the
// top after each crash, so whatever it keeps in local variables is lost.
func (c *Cluster) Start(id network.NodeID, program func(*network.Node)) {
	c.nodes = append(c.nodes, declaredNode{id: id, program: program})
}

// StartAll starts the same program on each of [Cluster.Nodes].
func (c *Cluster) StartAll(program func(*network.Node)) {
	for _, id := range c.Nodes() {
		c.Start(id, program)
	}
}

// StartClient adds a node that uses the system from outside, and returns its
// id. Clients are node-100 and up, or node-1000 and up past a hundred nodes, and
// so on. They can reach every member, and a search never crashes them.
func (c *Cluster) StartClient(program func(*network.Node)) network.NodeID {
	first := 100
	for first < c.scenario.size() {
		first *= 10
	}
	id := network.ID(first + len(c.about.Clients))
	c.about.Clients = append(c.about.Clients, id)
	c.nodes = append(c.nodes, declaredNode{id, program, true})
	return id
}

// Faults adds faults to every run, as the base that a scenario builds on.
func (c *Cluster) Faults(list ...faults.Fault) { c.plan.Add(list...) }

// Tolerates names the kinds of fault that a search may add: any of Drop, Delay,
// Reorder, Duplicate, Corrupt, Partition, Crash, Tear, Pause and Clock.
func (c *Cluster) Tolerates(kinds ...faults.Kind) {
	for _, kind := range kinds {
		if !slices.Contains(searchableKinds(), kind) {
			c.fail(fmt.Errorf("a search cannot add faults of kind %q%s", kind, literal.Suggest(string(kind), searchableKinds())))
		}
	}
	c.about.Tolerates = append(c.about.Tolerates, kinds...)
}

func searchableKinds() []faults.Kind {
	return []faults.Kind{faults.Drop, faults.Delay, faults.Reorder, faults.Duplicate, faults.Corrupt,
		faults.Partition, faults.Crash, faults.Tear, faults.Pause, faults.Clock}
}

// Sizes offers cluster sizes to a search whose scenario sets none.
func (c *Cluster) Sizes(sizes ...int) { c.about.Sizes = append(c.about.Sizes, sizes...) }

// Marks lists the marks that the nodes make, so that a scenario or a property
// that waits for a misspelt one is refused. Until it is called, any name is allowed.
func (c *Cluster) Marks(names ...string) {
	c.about.Marks = append(append([]string{}, c.about.Marks...), names...)
}

func (c *Cluster) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// build has the scenario's algorithm declare a fresh cluster.
func build(s *Scenario) (c *Cluster, err error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%s panicked while declaring its cluster: %v", s.Algorithm.Name, value)
		}
	}()
	c = &Cluster{scenario: s}
	s.Algorithm.Build(c)
	if len(c.nodes) == 0 {
		c.fail(fmt.Errorf("%s starts no node", s.Algorithm.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Params)) {
		if _, err := c.about.param(name); err != nil {
			c.fail(err)
		}
	}
	if c.about.Marks != nil {
		marks := slices.Concat(c.about.Marks, workloadMarks())
		for _, name := range backstage.Of(c).Observed() {
			if !slices.Contains(marks, name) {
				c.fail(fmt.Errorf("a property waits for the mark %q, which Marks does not list%s", name, literal.Suggest(name, marks)))
			}
		}
	}
	return c, c.err
}

func (c *Cluster) members() []network.NodeID {
	ids := make([]network.NodeID, 0, len(c.nodes))
	for _, n := range c.nodes {
		if !n.client {
			ids = append(ids, n.id)
		}
	}
	slices.SortFunc(ids, network.NodeID.Compare)
	return ids
}

// Describe returns what the scenario's algorithm declares, without running it.
func (s Scenario) Describe() (Description, error) {
	c, err := build(&s)
	if err != nil {
		return Description{}, err
	}
	about := c.about
	about.Members, about.Properties, about.Faults = c.members(), backstage.Of(c).Properties(), c.plan
	return about, nil
}
