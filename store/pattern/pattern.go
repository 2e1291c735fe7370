// Package pattern compiles regular expressions on first use.
//
// Deprecated: Use regexp.MustCompile. The package remains for programs that import it.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy gives a compiled expression.
type Lazy func() *regexp.Regexp

// Of returns a function that compiles the expression when it is first called.
func Of(expression string) Lazy {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
