package uploads

import (
	"slices"
	"strings"
	"testing"
)

func TestLinks(t *testing.T) {
	const (
		id      = "0a1b2c3d-0000-4000-8000-000000000001"
		picture = "https://github.com/user-attachments/assets/" + id
		file    = "https://github.com/o/r/files/7/log(1).txt"
		old     = "https://user-images.githubusercontent.com/1/2-a.png"
	)
	for text, want := range map[string][]string{
		"![a](" + picture + ") and [b](" + file + ")":        {picture, file},
		`<img src="` + old + `"> (see ` + picture + ").":     {old, picture},
		"**" + file + "**, |" + old + "|":                    {file, old},
		"[ref]: <" + picture + "?raw=true>\r\n":              {picture + "?raw=true"},
		"> quoted " + picture:                                {picture},
		"```\n" + old + "\n```\n" + picture:                  {picture},
		"~~~ go\r\n" + old + "\r\n~~~\r\n\r\n    " + old:     nil,
		"- item\n\n    " + picture + "\n  ```\n  " + old:     {picture},
		"`" + old + "` but a lone ` " + picture:              {picture},
		strings.Repeat(">", 60_000) + picture:                {picture},
		"https://github.com/o/r/blob/main/assets/1/a.png":    nil,
		"https://github.com/o/r/pull/1/files/2/a":            nil,
		"https://example.com/assets/logo.png":                nil,
		"https://github.com/o/r/files/1/..%2F..%2Fsettings":  nil,
		"https://github.com/o/../files/1/a":                  nil,
		"https://github.com@example.com/o/r/files/1/a.txt x": nil,
	} {
		if got := links(text); !slices.Equal(got, want) {
			t.Errorf("%.80q: got %q, want %q", text, got, want)
		}
	}
	for _, spelling := range []string{
		"HTTP://www.GitHub.com/user-attachments/assets/" + id + "#x",
		"https://private-user-images.githubusercontent.com/1/2-" + id + ".png?jwt=a",
	} {
		if got := Address(spelling); got != Address(picture) {
			t.Errorf("%s has the address %q", spelling, got)
		}
	}
}
