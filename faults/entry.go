package faults

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/simrun/simrun/network"
)

// A Kind is what an [Entry] does. It is also the Fault of the events it causes.
// Beyond the kinds, that may be "settle", or for a lost message "down", "oversize"
// or "congestion".
type Kind string

// Faults of messages, which Match picks: the Nth alone, or else all of them
// while the entry lasts.
const (
	Drop      Kind = "drop"
	Delay     Kind = "delay"     // adds By to the latency
	Duplicate Kind = "duplicate" // the copy comes By later, or once Until is over
	Reorder   Kind = "reorder"   // waits for Behind later messages, for at most By
	Corrupt   Kind = "corrupt"   // flips the bits of Xor in byte number Byte
	Hold      Kind = "hold"      // keeps messages until the entry ends
	Release   Kind = "release"   // ends the holds that Match covers
)

// Faults of the network. The first three affect only those clients that they name.
const (
	// Partition parts Groups from each other, and leaves other nodes linked to
	// all. A single group is parted from all other members.
	Partition Kind = "partition"
	Isolate   Kind = "isolate" // parts Node from all other members
	Cut       Kind = "cut"     // one way, from Match.From to Match.To; an empty end is all members
	Heal      Kind = "heal"    // ends every Partition, Isolate and Cut
	Degrade   Kind = "degrade" // lays Link over the network's own
)

// Faults of the node that Node names.
const (
	Crash   Kind = "crash"   // it restarts when the entry ends
	Restart Kind = "restart" // it starts again, crashing first if it is up
	Pause   Kind = "pause"
	Resume  Kind = "resume"
	Clock   Kind = "clock"  // its date jumps By, and its clock drifts by Drift
	Join    Kind = "join"   // it does not start before this
	Input   Kind = "input"  // it is fed Value under Name
	Tear    Kind = "tear"   // its Match.Nth crash, or any, keeps Keep unsynced writes and Byte bytes of the next
	Switch  Kind = "switch" // the Match.Nth ask of Unusual(Name), or any, is true; Node may be empty
)

// In an entry that has a When, these stand for the nodes of what set it off.
const (
	Self network.NodeID = "self" // the node that marked, sent, received or wrote
	Peer network.NodeID = "peer" // the other end of the message
)

// Always, as Times, sets no limit.
const Always = -1

// An Entry is one fault, spelled out. Its Kind says which other fields count.
type Entry struct {
	Kind Kind

	// It fires at At. With a When, it instead starts counting cues at At, and
	// fires After the one that When picks and after the next ones, Times in all.
	// With no After, it fires as soon as the callback that gave the cue is over.
	At    time.Duration
	When  Cue
	After time.Duration
	Times int

	// It ends after For or at the cue Until, whichever is first, and otherwise
	// when all faults heal. With a Match.Nth, both count from that message.
	For   time.Duration
	Until Cue

	Node   network.NodeID
	Match  Match
	Groups [][]network.NodeID
	Link   Link

	By     time.Duration
	Behind int
	Byte   int // counted from 0, and wrapping around the message
	Xor    byte
	Keep   int
	Drift  int64 // in parts per million
	Name   string
	Value  json.RawMessage
}

// A Match picks messages. An empty field matches any.
type Match struct {
	From, To network.NodeID
	Type     string
	// Nth picks one of the matches, counting from 1 when the entry fires.
	// Duplicates do not count.
	Nth int
}

func (m Match) covers(from, to network.NodeID, messageType string) bool {
	return (m.From == "" || m.From == from) && (m.To == "" || m.To == to) && (m.Type == "" || m.Type == messageType)
}

// Any, as the name in a [Cue], matches every name.
const Any = "*"

// A Cue is something that happens in a run. Set one of its first four fields.
type Cue struct {
	Mark     string // a node makes this mark
	Sent     string // a message of this type leaves a node
	Received string // a node's handler gets a message of this type
	Write    string // a node writes to this file, and has not yet synced

	// Node is where it happens and Peer the other end. Empty matches any.
	Node, Peer network.NodeID
	// Nth picks one occurrence, counting from 1. The default is the first.
	Nth int
}

func (k Kind) onMessages() bool {
	return k == Drop || k == Delay || k == Duplicate || k == Reorder || k == Corrupt || k == Hold
}

// lasts reports whether a fault of this kind has an end.
func (k Kind) lasts() bool {
	return k != Release && k != Heal && k != Restart && k != Resume && k != Join && k != Input
}

// Validate reports what is missing from the entry, or makes no sense in it.
func (e Entry) Validate() error {
	triggered := e.When != Cue{}
	switch {
	case min(e.At, e.After, e.For) < 0 || e.By < 0 && e.Kind != Clock:
		return errors.New("its times must not be negative")
	case min(e.Match.Nth, e.Behind, e.Byte, e.Keep) < 0 || e.Times < Always:
		return errors.New("its counts must not be negative")
	case !triggered && (e.After != 0 || e.Times != 0):
		return errors.New(`"after" and "times" need a "when"`)
	case !e.Kind.lasts() && (e.For != 0 || e.Until != Cue{}):
		return fmt.Errorf(`%s is over at once, so it takes no "for" or "until"`, e.Kind)
	case e.When.Node == Self || e.When.Node == Peer || e.When.Peer == Self || e.When.Peer == Peer:
		return errors.New(`a "when" defines self and peer, so it cannot use them`)
	}
	for _, id := range e.nodeFields() {
		switch {
		case *id == Self && !triggered:
			return errors.New(`"self" needs a "when" that says who that is`)
		case *id == Peer && e.When.Sent == "" && e.When.Received == "":
			return errors.New(`"peer" needs a "when" on a message`)
		}
	}
	return errors.Join(e.When.validate(), e.Until.validate(), e.validateKind())
}

func (e *Entry) validateKind() error {
	need := func(present bool, what string) error {
		if present {
			return nil
		}
		return fmt.Errorf("%s needs %s", e.Kind, what)
	}
	switch e.Kind {
	case Drop, Duplicate, Reorder, Corrupt, Hold, Release, Heal:
		return nil
	case Delay:
		return need(e.By > 0, `"by", a duration`)
	case Isolate, Crash, Restart, Pause, Resume, Tear:
		return need(e.Node != "", "a node")
	case Join:
		return need(e.Node != "" && e.Node != Self && e.Node != Peer, "a node by its id, to keep it down until then")
	case Clock:
		return need(e.Node != "" && (e.By != 0 || e.Drift != 0), `a node, and a "jump" or a "drift"`)
	case Input:
		return need(e.Node != "" && e.Name != "" && (e.Value == nil || json.Valid(e.Value)), "a node, a name, and a value that is JSON")
	case Switch:
		return need(e.Name != "", "a name")
	case Cut:
		return need(e.Match.From != "" || e.Match.To != "", `"from" or "to"`)
	case Degrade:
		return e.Link.validate()
	case Partition:
		all := slices.Concat(e.Groups...)
		slices.Sort(all)
		filled := len(all) > 0 && !slices.ContainsFunc(e.Groups, func(g []network.NodeID) bool { return len(g) == 0 })
		return need(filled && len(all) == len(slices.Compact(all)), "groups that are not empty and share no node")
	}
	return fmt.Errorf("unknown kind of fault %q", e.Kind)
}

func (c Cue) validate() error {
	names := 0
	for _, name := range [...]string{c.Mark, c.Sent, c.Received, c.Write} {
		if name != "" {
			names++
		}
	}
	if c != (Cue{}) && (names != 1 || c.Nth < 0) {
		return errors.New("a cue needs exactly one of mark, sent, received and write, and its nth counts from 1")
	}
	if c.Peer != "" && c.Sent == "" && c.Received == "" {
		return errors.New("a mark or a write has no peer")
	}
	return nil
}

// Nodes returns every id that the entry names, [Self] and [Peer] included.
func (e Entry) Nodes() (ids []network.NodeID) {
	for _, id := range e.nodeFields() {
		ids = append(ids, *id)
	}
	return ids
}

// nodeFields returns a pointer to each node id that is set in the entry. It first
// gives the entry its own copy of Groups, so that the ids can be changed.
func (e *Entry) nodeFields() []*network.NodeID {
	ids := []*network.NodeID{&e.Node, &e.Match.From, &e.Match.To, &e.Link.From, &e.Link.To,
		&e.When.Node, &e.When.Peer, &e.Until.Node, &e.Until.Peer}
	e.Groups = slices.Clone(e.Groups)
	for g := range e.Groups {
		e.Groups[g] = slices.Clone(e.Groups[g])
		for i := range e.Groups[g] {
			ids = append(ids, &e.Groups[g][i])
		}
	}
	return slices.DeleteFunc(ids, func(id *network.NodeID) bool { return *id == "" })
}
