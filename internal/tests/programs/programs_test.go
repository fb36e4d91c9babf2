package programs

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/simrun/simrun/scenarios"
	"github.com/simrun/simrun/scenarios/fuzz"
	"github.com/simrun/simrun/scenarios/program"
	"github.com/simrun/simrun/sim"
)

var algorithms = sync.OnceValue(func() []scenarios.Algorithm { return []scenarios.Algorithm{program.Algorithm()} })

func load(t testing.TB, example string, overrides ...string) scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Load("../../../examples/"+example, algorithms(), overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// toSearch returns an example's scenario for a search, with short runs unless this is a soak.
func toSearch(t testing.TB, example string, overrides ...string) scenarios.Scenario {
	t.Helper()
	if !soak() {
		overrides = append(overrides, "duration=3s")
	}
	return load(t, example+"/fuzz.yaml", overrides...)
}

func parse(t testing.TB, text string) scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Parse("test.yaml", []byte("algorithm: program\n"+text), algorithms())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// finish runs a scenario whose programs make so many marks, the last thing that each does.
func finish(t testing.TB, s scenarios.Scenario, marks int) {
	t.Helper()
	var lines []string
	result, err := scenarios.Run(t.Context(), s, scenarios.Options{Types: []sim.EventType{sim.Mark, sim.Log}, Publish: func(e sim.Event) {
		lines = append(lines, e.Name)
		if e.Type == sim.Mark {
			marks--
		}
	}})
	if err != nil || result.Verdict != scenarios.Pass || marks != 0 {
		t.Fatalf("%v %s, with %d marks missing\n%s%s", err, result.Message, marks, result.Stack, strings.Join(lines, "\n"))
	}
}

func soak() bool { return os.Getenv("SIMRUN_SOAK") == "1" }

func quickOrSoak[T any](quick, long T) T {
	if soak() {
		return long
	}
	return quick
}

func TestLibraries(t *testing.T) {
	t.Parallel()
	finish(t, parse(t, "nodes: 1\nduration: 1m\nparams: {server: libraries, server-args: serve, client: libraries, client-args: -test.v}"), 1)
}

func TestExamplesReplay(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, example := range []string{"raftkv/faults.yaml", "membership/faults.yaml"} {
		s := load(t, example, "params.yield=0.03")
		var first uint64
		for i := range quickOrSoak(4, 50) {
			runtime.GOMAXPROCS(1 << (i % 4))
			result, err := scenarios.Run(t.Context(), s, scenarios.Options{})
			first = cmp.Or(first, result.Hash)
			if err != nil || result.Verdict != scenarios.Pass || result.Hash != first || result.Warnings() != nil {
				t.Fatalf("%s, run %d: hash %x after %x; %v %s %q", example, i, result.Hash, first, err, result.Message, result.Warnings())
			}
		}
	}
}

func TestCorrectExamplesPass(t *testing.T) {
	t.Parallel()
	for _, example := range []string{"raftkv", "membership"} {
		summary, err := fuzz.Search(t.Context(), toSearch(t, example), fuzz.Options{Seeds: quickOrSoak[uint64](1, 168), NoShrink: true})
		if err != nil || summary.Runs < quickOrSoak[int64](1, 2000) || summary.Unknown > 0 || summary.Warnings() != nil {
			t.Errorf("%s: %v, %d runs, %d unknown, warnings %q", example, err, summary.Runs, summary.Unknown, summary.Warnings())
		}
		for _, f := range summary.Failures {
			t.Errorf("%s: seed %d: %s", example, f.Seed, f.Result.Message)
		}
	}
}

func TestSearchFindsTheExamplesMistakes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, example, flag, property string
		overrides                     []string
		slow                          bool
	}{
		{name: "torn database", example: "raftkv", flag: "-no-sync", property: "no-panic"},
		// With torn writes, bbolt panics before a client can miss anything.
		{name: "lost write", example: "raftkv", flag: "-no-sync", property: "linearizable", overrides: []string{"fuzz.faults=[crash, partition]"}},
		{name: "stale read", example: "raftkv", flag: "-no-verify", property: "linearizable", slow: true},
		{name: "lasting split", example: "membership", flag: "-rejoin=false", property: "convergence", slow: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.slow && !soak() {
				t.Skip("it takes a minute or more; set SIMRUN_SOAK=1")
			}
			s := toSearch(t, c.example, append(c.overrides, "params.server-args=-id $NODE -peers $NODES "+c.flag)...)
			summary, err := fuzz.Search(t.Context(), s, fuzz.Options{Seeds: 100, NoShrink: !soak()})
			if err != nil || !slices.ContainsFunc(summary.Failures, func(f fuzz.Failure) bool { return f.Result.Property == c.property }) {
				t.Errorf("%d runs did not break %s; error %v", summary.Runs, c.property, err)
			}
			for _, f := range summary.Failures {
				t.Logf("seed %d, of %d runs in all: %s", f.Seed, summary.Runs, f.Result.Message)
			}
		})
	}
}
