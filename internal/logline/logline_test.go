package logline

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestShape(t *testing.T) {
	for line, want := range map[string]string{
		"2000/01/01 00:00:01 elected in term 3":                           "elected in term #",
		`2000-01-01T00:00:01.5Z [INFO]  raft: lost: peer="10.0.0.1:7000"`: `[INFO] raft: lost: peer="#"`,
		"sync took 1.5µs on node-2 (id=ab12)":                             "sync took # on # (id=#)",
		"\tplain\r":                                                       "plain",
		"\u2000 0":                                                        "",
		"took\u00a05\u202fms\u3000":                                       "took # ms",
		"12 34":                                                           "",
		strings.Repeat("é", 100):                                          strings.Repeat("é", 40),
	} {
		if got := Shape(line); got != want {
			t.Errorf("Shape(%q) = %q, want %q", line, got, want)
		}
	}
}

// A search writes shapes into cues, which are trimmed and shaped again when read.
func FuzzShapeIsStable(f *testing.F) {
	f.Add("00:01 a *b* 1x (2) \xff" + strings.Repeat(" word7 é", 20))
	f.Fuzz(func(t *testing.T, line string) {
		shape := Shape(line)
		if again := Shape(strings.TrimSpace(shape)); again != shape || IsGlob(shape) || !utf8.ValidString(shape) {
			t.Errorf("%q has the shape %q, and that has %q", line, shape, again)
		}
	})
}

func TestMatch(t *testing.T) {
	for pattern, want := range map[string]bool{"*term 3*": true, "won*3 today": true, "*term": false, "term*": false, "won*today*today": false} {
		if got := Match(pattern, "won term 3 today"); got != want {
			t.Errorf("Match(%q) = %v", pattern, got)
		}
	}
}
