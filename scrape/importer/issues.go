package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/issues"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// isIssue recognises the file of an issue, as python-github-backup and github-metadata-backup write it.
func isIssue(start format.Outline) bool {
	o := start.First
	return !o.InList && !o.HasObject("pull_request") && !o.Has("head") && (o.String("type") == "issue" &&
		o.HasObject("issue") || o.Has("number") && o.Has("title") && strings.Contains(o.String("html_url"), "/issues/"))
}

func readIssue(f File, into format.Destination) error {
	var file struct {
		issues.Object `json:",embed"`
		Wrapped       *issues.Object `json:"issue"`
	}
	text, err := decode.ReadText(f.Content, format.MaxFile)
	if err == nil {
		err = source.Decode(text, &file)
	}
	if err != nil {
		return fmt.Errorf("it looks like the backup of an issue, but cannot be used: %w", err)
	}
	o := cmp.Or(file.Wrapped, &file.Object)
	repo := format.RepoAt(o.URL)
	if repo.Name == "" || o.Pull != nil {
		return ErrOtherJSON
	}
	return into.SaveIssue(repo.Host, o.Issue(repo.Name))
}

// waitingIssues keeps issues in a temporary file until the import's end, when it is known which of them are closed by
// a pull request.
type waitingIssues struct{ file *os.File }

type waitingIssue struct {
	Host  string
	Issue model.Issue
}

func (w *waitingIssues) add(host string, one model.Issue) (err error) {
	if w.file == nil {
		if w.file, err = format.Spool(); err != nil {
			return err
		}
	}
	return json.MarshalWrite(w.file, waitingIssue{host, one}, decode.JSONOptions)
}

func (im *Import) saveIssues(ctx context.Context) error {
	file := im.issues.file
	if file == nil {
		return nil
	}
	defer os.Remove(file.Name())
	defer file.Close()
	host, err := im.Archive.Host()
	if err != nil {
		return err
	}
	const perTransaction = 500
	values := jsontext.NewDecoder(io.NewSectionReader(file, 0, math.MaxInt64), decode.JSONOptions)
	for done := false; !done; {
		var some []model.Issue
		for !done && len(some) < perTransaction {
			var one waitingIssue
			err := json.UnmarshalDecode(values, &one)
			switch {
			case errors.Is(err, io.EOF):
				done = true
			case err != nil:
				return err
			case one.Host == "" || strings.EqualFold(one.Host, cmp.Or(host, model.PublicHost)):
				some = append(some, one.Issue)
			}
		}
		kept, err := im.Archive.SaveIssues(ctx, some, nil)
		if err != nil {
			return err
		}
		im.report.Issues += kept
	}
	return nil
}
