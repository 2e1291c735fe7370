package draw

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// Edit is the difference between one wording and the next.
type Edit struct {
	At     model.Time // "" if that is not known, as is By
	By     string
	Before string
	Pieces []piece
}

type piece struct {
	Text           string
	Added, Removed bool
}

// Edits gives a text's edits, the latest first.
func Edits(t story.Text) (all []Edit) {
	after := story.Wording{Body: t.Body, WrittenAt: t.EditedAt, Editor: t.EditedBy}
	for _, before := range slices.Backward(t.Earlier) {
		all = append(all, Edit{after.WrittenAt, after.Editor, before.Body, byWords(before.Body, after.Body)})
		after = before
	}
	return all
}

// word keeps a number such as 0.3 whole.
var word = regexp.MustCompile(`[\pL\pN_]+(?:[.'’][\pL\pN_]+)*|\s+|.`)

// byWords compares two texts with a character standing for each word, so that no word is split.
func byWords(before, after string) (pieces []piece) {
	const first = 0x10000 // Past the surrogates, which are no characters.
	var words []string
	codes := map[string]rune{}
	encode := func(text string) (encoded []rune) {
		for _, w := range word.FindAllString(text, -1) {
			if codes[w] == 0 {
				codes[w], words = rune(first+len(words)), append(words, w)
			}
			encoded = append(encoded, codes[w])
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 20 * time.Millisecond // After this, the difference is coarser but still right.
	for _, d := range differ.DiffCleanupSemantic(differ.DiffMainRunes(encode(before), encode(after), false)) {
		var text strings.Builder
		for _, code := range d.Text {
			text.WriteString(words[code-first])
		}
		pieces = append(pieces, piece{text.String(), d.Type == diffmatchpatch.DiffInsert,
			d.Type == diffmatchpatch.DiffDelete})
	}
	return pieces
}
