package draw

import (
	"strings"
	"testing"
)

func TestATextPastALimitIsShownAsTyped(t *testing.T) {
	table := func(size int) string {
		return strings.Repeat("|a", size) + "|\n" + strings.Repeat("|-", size) + "|\n" + strings.Repeat("b\n", size)
	}
	for text, typed := range map[string]bool{
		table(50): false, strings.Repeat("> - ", 20) + "a": false,
		strings.Repeat("* [a](b) in snake_case\n", 500): false, strings.Repeat("*a*\n\n", 2000): false,
		table(400): true, strings.Repeat(">", 200): true, strings.Repeat("1. - ", 100) + "a": true,
		strings.Repeat("[a](", 2000): true, strings.Repeat("*a_ \n", 2000): true,
	} {
		if got := Markdown(text, noArchive); (got == preformatted(text)) != typed {
			t.Errorf("%.40q gives %.40q", text, got)
		}
	}
}
