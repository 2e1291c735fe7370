package export

import (
	_ "embed"
	"fmt"
	"io"
	"path"
	"strings"
	"text/template"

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
	written := map[string]bool{}
	return e.extract.Stories(e.History, func(done, total int) {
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
