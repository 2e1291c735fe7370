package export

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/story"
	"github.com/prarchive/prarchive/store/tabular"
)

//go:embed pull.md.tmpl
var pullText string

var pullTemplate = template.Must(template.New("pull").Funcs(template.FuncMap{
	"text": tabular.MarkdownText, "fence": fence, "minute": story.Minute, "join": strings.Join,
}).Parse(pullText))

// writeMarkdown writes a file for each pull request, and beside those the attachments that they link to.
func (e *exporter) writeMarkdown() error {
	if err := e.writeDirectPushes(); err != nil {
		return err
	}
	written := map[string]bool{}
	return e.extract.Stories(e.extract.Refs(), e.History, func(done, total int) {
		e.Progress("markdown", done, total)
	}, func(s *story.Story) error {
		for _, a := range s.Attachments {
			name := path.Join(s.Repo, "attachments", a.FileName())
			if a.SHA256 == "" || written[name] {
				continue
			}
			written[name] = true
			if err := e.writeAttachment(name, a.SHA256); err != nil {
				return err
			}
		}
		return e.folder.write(File{Path: fmt.Sprintf("%s/%d.md", s.Repo, s.Number)}, func(to io.Writer) (int, error) {
			return len(s.Timeline), pullTemplate.Execute(to, s)
		})
	})
}

// writeDirectPushes completes the audit's population with a table for each repository that had any.
func (e *exporter) writeDirectPushes() error {
	view, _ := dataset.FindView("direct_pushes")
	shown := view.ColumnNames()[1:slices.Index(view.ColumnNames(), "message")]
	for _, repo := range e.extract.Repos {
		var pushes [][]tabular.Value
		keep := func(row []tabular.Value) error {
			pushes = append(pushes, slices.Clone(row[1:len(shown)+1]))
			return nil
		}
		if e.Landed {
			if err := e.extract.EachRow(view, repo, keep, func(int) {}); err != nil {
				return err
			}
		}
		if len(pushes) == 0 {
			continue
		}
		err := e.folder.write(File{Path: path.Join(repo, "direct-pushes.md")}, func(to io.Writer) (int, error) {
			_, err := fmt.Fprintf(to, "# What reached %s with no pull request\n\n", tabular.MarkdownText(repo))
			out := tabular.New(to, tabular.Markdown, tabular.Options{})
			if err == nil {
				err = out.Header(shown)
			}
			for i := 0; err == nil && i < len(pushes); i++ {
				err = out.Row(pushes[i])
			}
			return len(pushes), errors.Join(err, out.Close())
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeAttachment(name, sha256 string) error {
	content, err := e.extract.Content(sha256)
	if err != nil {
		return err
	}
	return e.folder.write(File{Path: name}, func(to io.Writer) (int, error) {
		_, err := to.Write(content)
		return 0, err
	})
}

// fence puts a text in a code block, word for word. There, nothing in it is run or can pass for part of the record.
func fence(language, body string) string {
	marks := "```"
	for strings.Contains(body, marks) {
		marks += marks
	}
	return marks + language + "\n" + strings.TrimRight(tabular.Printable(body), "\n") + "\n" + marks
}
