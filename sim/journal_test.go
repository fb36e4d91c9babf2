package sim_test

import (
	"slices"
	"testing"

	"github.com/simrun/simrun/sim"
)

func TestJournalSurvivesATearAtEveryByte(t *testing.T) {
	const line = `"torn\n"` + "\n"
	for torn := range len(line) + 1 {
		r := newRig(t)
		r.setDisk(disk{survivors: keeping(0, torn)})
		d := reboot(r.host)
		journal, _ := sim.OpenJournal[string](d, "wal")
		journal.Append("synced")
		d.Sync()
		journal.Append("torn\n")

		d = reboot(r.host)
		journal, _ = sim.OpenJournal[string](d, "wal")
		journal.Append("next")
		d.Sync()

		want := []string{"synced", "next"}
		if torn == len(line) {
			want = slices.Insert(want, 1, "torn\n")
		}
		if _, got := sim.OpenJournal[string](reboot(r.host), "wal"); !slices.Equal(got, want) {
			t.Errorf("with %d bytes kept: got %q, want %q", torn, got, want)
		}
	}
}

type indentedPair [2]int

func (indentedPair) AppendJSON(dst []byte) []byte { return append(dst, "[\n1,\n2\n]"...) }

func TestJournalRewrite(t *testing.T) {
	r := newRig(t)
	d := reboot(r.host)
	journal, _ := sim.OpenJournal[indentedPair](d, "wal")
	for range 3 {
		journal.Append(indentedPair{})
	}
	journal.Rewrite(make([]indentedPair, 2))
	_, records := sim.OpenJournal[indentedPair](d, "wal")
	r.note(records)
	r.expect("0s [[1 2] [1 2]]")
}

func TestJournalNamesALineThatDoesNotFit(t *testing.T) {
	r := newRig(t)
	r.host.Start(func(p *sim.Process) {
		p.Disk().Append("wal", []byte("1\n\"two\"\n"))
		sim.OpenJournal[int](p.Disk(), "wal")
	})
	r.expectFailure(nil, "journal wal, line 2")
}
