package network_test

import (
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strconv"
	"time"

	"github.com/simrun/simrun/network"
	"github.com/simrun/simrun/sim"
)

// runFor starts the programs as node-0 and up. Package scenarios does this for
// most programs, and adds faults and properties.
func runFor(d time.Duration, programs ...func(*network.Node)) {
	loop := sim.New(sim.Config{})
	defer loop.Close()
	net := network.New(loop, network.Config{})
	for i, program := range programs {
		if err := net.Add(network.ID(i), program); err != nil {
			log.Fatal(err)
		}
		if _, err := net.Start(network.ID(i)); err != nil {
			log.Fatal(err)
		}
	}
	if err := loop.Run(d); err != nil {
		log.Fatal(err)
	}
}

func ExampleOn() {
	type ping struct{ Round int }
	pinger := func(n *network.Node) {
		round := 0
		n.Every(time.Second, func() {
			round++
			n.Send("node-1", "PING", ping{round})
		})
	}
	listener := func(n *network.Node) {
		network.On(n, "PING", func(from network.NodeID, p ping) { fmt.Println(n.Uptime(), from, p.Round) })
	}
	runFor(2*time.Second, pinger, listener)
	// Output:
	// 1s node-0 1
	// 2s node-0 2
}

func ExamplePort() {
	runFor(time.Second, func(n *network.Node) {
		port := n.Port()
		if err := port.Register("node-0", func(m network.Message) { fmt.Printf("got %s %s\n", m.Type, m.Payload) }); err != nil {
			log.Fatal(err)
		}
		m := network.Message{Sender: "node-0", Receiver: "node-0", Type: "NOTE", Payload: json.RawMessage(`[1,2]`)}
		fmt.Println(port.Send("node-0", m), port.Send("node-1", m))
	})
	// Output:
	// true false
	// got NOTE [1,2]
}

func ExampleNodeID_Compare() {
	fmt.Println(slices.MaxFunc([]network.NodeID{"node-9", "node-10"}, network.NodeID.Compare))
	// Output: node-10
}

// A term writes and reads its own JSON, with no reflection.
type term int64

func (t term) AppendJSON(dst []byte) []byte { return strconv.AppendInt(dst, int64(t), 10) }

func (t *term) ParseJSON(data []byte) error {
	number, err := strconv.ParseInt(string(data), 10, 64)
	*t = term(number)
	return err
}

func ExampleNode_Send_ownEncoding() {
	runFor(time.Second, func(n *network.Node) {
		network.On(n, "TERM", func(_ network.NodeID, t term) { fmt.Println("term", t) })
		n.Send(n.ID(), "TERM", term(7))
	})
	// Output: term 7
}
