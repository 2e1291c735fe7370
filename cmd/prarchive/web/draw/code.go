package draw

import (
	"fmt"
	"html"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/prarchive/prarchive/store/story"
)

// longestColoured keeps generated code, on which a lexer can take very long, without colours.
const longestColoured = 1000

// lexerFor remembers what the library finds, since it tries the patterns of every language.
var lexerFor sync.Map

func lexerOf(file string) chroma.Lexer {
	name := path.Base(file)
	found, ok := lexerFor.Load(name)
	if !ok {
		found = lexers.Match(name)
		lexerFor.Store(name, found)
	}
	lexer, _ := found.(chroma.Lexer)
	return lexer
}

// Code gives each line of a file's patch as HTML, with syntax colours where its language is known.
func Code(file string, lines []story.DiffLine) []string {
	drawn := make([]string, len(lines))
	lexer := lexerOf(file)
	// A comment or a string can span lines, so each side of a hunk is read as one text.
	var before, after []int
	removes := false
	endHunk := func() {
		if removes {
			colour(lexer, lines, before, drawn)
		}
		colour(lexer, lines, after, drawn)
		before, after, removes = nil, nil, false
	}
	for i, line := range lines {
		drawn[i] = escaped(line.Text)
		switch {
		case line.Sign == '@':
			endHunk()
		case lexer == nil || len(line.Text) > longestColoured || strings.Contains(line.Text, "\r"):
		case line.Sign == '-':
			before, removes = append(before, i), true
		case line.Sign == '+':
			after = append(after, i)
		case line.Sign == ' ':
			before, after = append(before, i), append(after, i)
		}
	}
	endHunk()
	return drawn
}

// colour draws some of the lines again. They stay as they are if the lexer fails.
func colour(lexer chroma.Lexer, lines []story.DiffLine, chosen []int, drawn []string) {
	if len(chosen) == 0 {
		return
	}
	var text strings.Builder
	for _, i := range chosen {
		text.WriteString(lines[i].Text + "\n")
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, text.String())
	if err != nil {
		return
	}
	for n, line := range chroma.SplitTokensIntoLines(tokens) {
		var plain, marked strings.Builder
		for _, token := range line {
			value := strings.TrimSuffix(token.Value, "\n")
			plain.WriteString(value)
			if class := classOf(token.Type); class != "" && value != "" {
				marked.WriteString(`<span class="` + class + `">` + escaped(value) + `</span>`)
			} else {
				marked.WriteString(escaped(value))
			}
		}
		// A reviewer must see the very text, whatever a lexer makes of it.
		if n < len(chosen) && plain.String() == lines[chosen[n]].Text {
			drawn[chosen[n]] = marked.String()
		}
	}
}

func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword) || t.InSubCategory(chroma.CommentPreproc) || t == chroma.NameTag:
		return "keyword"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InCategory(chroma.Literal):
		return "literal"
	case t == chroma.NameFunction || t == chroma.NameClass || t == chroma.GenericHeading:
		return "name"
	}
	return ""
}

var turnsText = regexp.MustCompile("[\u202a-\u202e\u2066-\u2069]")

// escaped gives code as HTML. It spells out the characters that would make it read otherwise than it runs.
func escaped(code string) string {
	code = html.EscapeString(code)
	if !strings.Contains(code, "\xe2") {
		return code
	}
	return turnsText.ReplaceAllStringFunc(code, func(c string) string {
		return fmt.Sprintf("<mark>%U</mark>", []rune(c)[0])
	})
}
