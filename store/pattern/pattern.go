// Package pattern compiles regular expressions on first use.
// A command needs few of them, and compiling all would be a tenth of its start.
package pattern

import (
	"regexp"
	"sync"
	"testing"
)

// Lazy gives a compiled expression.
type Lazy func() *regexp.Regexp

// Of is regexp.MustCompile, put off. In a test it is not, so that a faulty expression cannot go unnoticed.
func Of(expression string) Lazy {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
