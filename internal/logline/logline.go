// Package logline tells which lines of a log are alike.
package logline

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxShape = 80

// Shape returns the start of a line, with "#" for each word that has a digit, such as a
// time, an address or an id. The lines of one statement in a program mostly share a
// shape. Stored cues depend on it, so it cannot change.
func Shape(line string) string {
	shape, word, numbered := make([]byte, 0, 2*maxShape), 0, false
	for _, r := range line + " " {
		if unicode.IsSpace(r) {
			r = ' '
		}
		if inWord(r) {
			shape, numbered = utf8.AppendRune(shape, r), numbered || '0' <= r && r <= '9' || r == '#' || r == '*'
			continue
		}
		switch {
		case numbered && word == 0 && r <= ' ': // a timestamp
			shape = shape[:0]
		case numbered:
			shape = append(shape[:word], '#')
		}
		if len(shape) >= maxShape {
			break
		}
		if r > ' ' {
			shape = append(shape, byte(r))
		} else if len(shape) > 0 && shape[len(shape)-1] != ' ' {
			shape = append(shape, ' ')
		}
		word, numbered = len(shape), false
	}
	return strings.TrimSpace(strings.ToValidUTF8(string(shape[:min(len(shape), maxShape)]), ""))
}

func inWord(r rune) bool {
	return r >= utf8.RuneSelf || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' || strings.ContainsRune(".:-_/+#*", r)
}

// IsGlob reports whether a pattern is for [Match], and not a line.
func IsGlob(pattern string) bool { return strings.Contains(pattern, "*") }

// Match reports whether a line fits a pattern in which each "*" stands for any text.
func Match(pattern, line string) bool {
	parts := strings.Split(pattern, "*")
	rest, fits := strings.CutPrefix(line, parts[0])
	for i := 1; fits && i < len(parts)-1; i++ {
		_, rest, fits = strings.Cut(rest, parts[i])
	}
	return fits && strings.HasSuffix(rest, parts[len(parts)-1])
}
