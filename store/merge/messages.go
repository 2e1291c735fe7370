package merge

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

// ForgetMessage gives what the tombstones leave of a commit's message, and whether any of them is about it.
// Repo has the names of the repository that it was seen in.
//
// A commit that says that it is a pull request holds that one's title and description, as a squash or a merge does.
func ForgetMessage(
	sha, message string, repo *model.Record, tombstones *model.Tombstones,
) (left string, forgotten bool) {
	lines, claims := tombstones.Lines(sha), derive.ClaimedBy(message)
	whole, belowSubject := slices.Contains(lines, 0), false
	for _, ref := range claims {
		anchors := anchorsOf(ref, repo, tombstones)
		whole = whole || anchors[""] || anchors[model.TitleAnchor]
		belowSubject = belowSubject || anchors[model.PullAnchor]
	}
	if !whole && !belowSubject && len(lines) == 0 {
		return message, false
	}
	kept := strings.Split(message, "\n")
	// The other lines keep their numbers, so that this can be done twice.
	for _, line := range lines {
		if 0 < line && line <= len(kept) {
			kept[line-1] = ""
		}
	}
	if whole {
		kept = []string{""}
	} else if belowSubject {
		kept = kept[:1]
	}
	// Landings go by which pull request a commit says that it is, and that tells nothing of the text.
	if len(claims) > 0 && !slices.Contains(derive.ClaimedBy(strings.Join(kept, "\n")), claims[0]) {
		kept[0] = strings.TrimSpace(fmt.Sprintf("%s (%s)", kept[0], claims[0]))
	}
	return strings.TrimRight(strings.Join(kept, "\n"), "\n"), true
}

// anchorsOf takes a Ref with no repository to be of the record's own.
func anchorsOf(ref model.Ref, in *model.Record, tombstones *model.Tombstones) map[string]bool {
	if ref.Repo == "" || in.HasName(ref.Repo) {
		return tombstones.Anchors(in.Repo, ref.Number)
	}
	return tombstones.Anchors(model.Repo{Name: ref.Repo}, ref.Number)
}

// Message is a copy of a commit's message in an item.
type Message struct {
	SHA, Text string
	set       func(text string)
}

// operand is a commit or a pull request that an event's detail holds, such as what closed it.
type operand struct {
	SHA        string         `json:"oid"`
	Message    jsontext.Value `json:"message"`
	Number     int            `json:"number"`
	Repository struct {
		Name string `json:"nameWithOwner"`
	} `json:"repository"`
}

func operandsOf(it *model.Item) (all []operand) {
	if !strings.Contains(it.Detail, `"oid"`) && !strings.Contains(it.Detail, `"nameWithOwner"`) {
		return nil
	}
	for _, value := range model.DetailOf[map[string]jsontext.Value](it) {
		if o := (operand{}); json.Unmarshal(value, &o) == nil {
			all = append(all, o)
		}
	}
	return all
}

// MessagesIn lists the commits that an item names, with what it has of their messages.
func MessagesIn(it *model.Item) (all []Message) {
	if it.Kind == model.Committed || it.Kind.Info().Lasting&model.FieldBody != 0 {
		all = append(all, Message{it.Subject, it.Body, func(text string) { it.Body = text }})
	}
	for _, o := range operandsOf(it) {
		var text string
		if json.Unmarshal(o.Message, &text) == nil && o.SHA != "" {
			all = append(all, Message{o.SHA, text, func(text string) {
				quoted, _ := jsontext.AppendQuote(nil, model.CleanText(text)) // It only fails on invalid UTF-8.
				it.Detail = strings.Replace(it.Detail, `"message":`+string(o.Message), `"message":`+string(quoted), 1)
			}})
		}
	}
	return all
}
