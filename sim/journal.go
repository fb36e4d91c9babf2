package sim

import (
	"bytes"
	"fmt"

	"github.com/simrun/simrun/internal/payload"
)

// A Journal is a write-ahead log of typed records on a [Disk]: one line of JSON
// for each. A record that a crash tore is dropped whole.
type Journal[T any] struct {
	disk *Disk
	name string
	line []byte
}

// OpenJournal opens the journal in the named file, and returns the records that
// it holds, oldest first.
func OpenJournal[T any](disk *Disk, name string) (*Journal[T], []T) {
	content := disk.Read(name)
	whole := content[:bytes.LastIndexByte(content, '\n')+1]
	if len(whole) < len(content) {
		disk.Replace(name, whole) // or the next record would join the torn one
	}
	var records []T
	for line := range bytes.Lines(whole) {
		var record T
		if err := payload.Parse(line[:len(line)-1], &record); err != nil {
			disk.process.fail(fmt.Errorf("journal %s, line %d: %w", name, len(records)+1, err))
		}
		records = append(records, record)
	}
	return &Journal[T]{disk: disk, name: name}, records
}

// Append adds a record. It is durable after the next [Disk.Sync].
func (j *Journal[T]) Append(record T) {
	j.line = j.encode(j.line[:0], record)
	j.disk.Append(j.name, j.line)
}

// Rewrite replaces all records at once, as after a snapshot.
func (j *Journal[T]) Rewrite(records []T) {
	var content []byte
	for _, record := range records {
		content = j.encode(content, record)
	}
	j.disk.Replace(j.name, content)
}

func (j *Journal[T]) encode(dst []byte, record T) []byte {
	start := len(dst)
	dst, err := payload.Append(dst, record)
	if err != nil {
		panic(fmt.Errorf("a record of journal %s has no JSON form: %w", j.name, err))
	}
	// A type's own encoder may indent. In JSON a line break is only ever space.
	if bytes.IndexByte(dst[start:], '\n') >= 0 {
		dst = append(dst[:start], bytes.ReplaceAll(dst[start:], []byte("\n"), nil)...)
	}
	return append(dst, '\n')
}
