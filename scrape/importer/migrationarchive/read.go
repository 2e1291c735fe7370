package migrationarchive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

// ErrNotMigration means that a tar file is of something else.
var ErrNotMigration = errors.New("it is a tar file, but no migration archive. Unpack it, and import the folder")

// reader gathers the records of each pull request, which are spread over members that come in any order.
// They wait in a temporary file.
type reader struct {
	format.Destination
	spool      *os.File
	size       int64
	places     map[pull][]place
	order      []pull
	milestones map[string]string
	uploads    map[string][]upload         // by uploadName
	visibility map[string]model.Visibility // by the repository's name
	hasCode    map[string]bool             // by the repository's name in lower case
	latest     model.Time
	recognised bool
}

type pull struct {
	repo   model.Repo
	number int
}

type upload struct{ link, contentType string }

type place struct{ offset, size int64 }

// Read reads an archive. It goes through the members again if they have the attachments or the code of pull requests.
func Read(members Members, into format.Destination) (err error) {
	r := &reader{
		Destination: into, places: map[pull][]place{}, milestones: map[string]string{}, uploads: map[string][]upload{},
		visibility: map[string]model.Visibility{}, hasCode: map[string]bool{},
	}
	if r.spool, err = format.Spool(); err != nil {
		return err
	}
	defer os.Remove(r.spool.Name())
	defer r.spool.Close()
	readErr := members(r.gather)
	// What came before any damage is saved all the same.
	if err := cmp.Or(readErr, r.save()); err != nil {
		return err
	}
	if !r.recognised {
		return ErrNotMigration
	}
	if err := r.keepUploads(members); err != nil {
		return err
	}
	return r.keepCode(members)
}

func (r *reader) keepUploads(members Members) error {
	if len(r.uploads) == 0 {
		return nil
	}
	if err := members(r.keepUpload); err != nil {
		return err
	}
	for _, missing := range r.uploads {
		for _, u := range missing {
			if err := r.MissUpload(u.link, "the migration archive lists it, but does not hold it"); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) gather(name string, size int64, content io.Reader) error {
	r.recognised = r.recognised || path.Base(name) == "schema.json"
	if !numbered.MatchString(name) {
		if m := gitMember.FindStringSubmatch(name); m != nil && strings.HasPrefix(m[2], "objects/") {
			r.hasCode[strings.ToLower(m[1])] = true
		}
		return nil
	}
	r.recognised = true
	if size > format.MaxFile {
		return r.PassOver(name, fmt.Errorf("%w of %d MiB", decode.ErrTooLarge, format.MaxFile>>20))
	}
	text, err := decode.ReadText(content, format.MaxFile)
	var values []jsontext.Value
	if err == nil {
		if err = source.Decode(text, &values); err != nil {
			err = fmt.Errorf("its JSON is damaged or cut short (%.200s)", err.Error())
		}
	}
	if err != nil {
		return r.PassOver(name, err)
	}
	for i, value := range values {
		if err := r.PassOver(fmt.Sprintf("%s, record %d", name, i+1), r.add(value)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) add(value jsontext.Value) error {
	// A repository's members have the same names as a pull request's, and other shapes.
	var repo struct {
		Type    string `json:"type"`
		URL     string `json:"url"`
		Private *bool  `json:"private"`
	}
	if err := source.Decode(value, &repo); err != nil || repo.Type == "repository" {
		r.visibility[format.RepoAt(repo.URL).Name] = model.VisibilityOf(repo.Private)
		return err
	}
	var rec record
	if err := source.Decode(value, &rec); err != nil {
		return err
	}
	r.latest = max(r.latest, rec.CreatedAt, rec.ClosedAt, rec.SubmittedAt, rec.ResolvedAt)
	switch rec.Type {
	case "milestone":
		r.milestones[rec.URL] = rec.Title
		return nil
	case "attachment", "repository_file":
		name := uploadName(cmp.Or(rec.AssetURL, rec.FileURL))
		r.uploads[name] = append(r.uploads[name], upload{rec.URL, cmp.Or(rec.AssetType, rec.FileType)})
		return nil
	case "issue":
		return r.SaveIssue(format.RepoAt(rec.URL).Host, rec.issue())
	case "pull_request":
		rec.Pull = rec.URL
	}
	if rec.Pull == "" {
		return nil // It belongs to an issue.
	}
	named, err := target.Parse(rec.Pull)
	if err != nil || named.Number == 0 {
		return fmt.Errorf("%.200q is not the address of a pull request", rec.Pull)
	}
	p := pull{model.Repo{Name: named.RepoName(), Host: named.Host}, named.Number}
	if !r.Wanted(p.repo.Name) {
		return nil
	}
	if _, err := r.spool.Write(value); err != nil {
		return err
	}
	if r.places[p] == nil {
		r.order = append(r.order, p)
	}
	r.places[p], r.size = append(r.places[p], place{r.size, int64(len(value))}), r.size+int64(len(value))
	return nil
}

func (r *reader) save() error {
	for _, p := range r.order {
		records := make([]record, len(r.places[p]))
		for i, at := range r.places[p] {
			err := json.UnmarshalRead(io.NewSectionReader(r.spool, at.offset, at.size), &records[i], decode.JSONOptions)
			if err != nil {
				return err
			}
		}
		s := snapshot(p.repo, p.number, records, r.milestones)
		s.Repo.Visibility = r.visibility[p.repo.Name]
		// The archive was made after all that it holds.
		s.ReadAt = max(s.ReadAt, r.latest.Instant())
		if err := r.PassOver(model.Ref{Repo: p.repo.Name, Number: p.number}.String(), r.Save(s)); err != nil {
			return err
		}
	}
	return nil
}

var uploadMember = regexp.MustCompile(`(?s)(?:^|/)((?:attachments|repository_files)/.+)`)

// uploadName gives what the name of an upload's member has in common with its record's address, or "".
func uploadName(name string) string {
	match := uploadMember.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	// Either of the two may be percent-encoded, and macOS decomposes accents when it unpacks.
	plain, err := url.PathUnescape(match[1])
	if err != nil {
		plain = match[1]
	}
	return norm.NFC.String(plain)
}

func (r *reader) keepUpload(name string, size int64, content io.Reader) error {
	key := uploadName(name)
	named := r.uploads[key]
	if key == "" || named == nil {
		return nil
	}
	delete(r.uploads, key)
	// Several records can name one member, whose bytes come only once.
	var read bytes.Buffer
	for _, u := range named {
		again := bytes.NewReader(read.Bytes())
		err := r.PassOver(name,
			r.SaveUpload(u.link, u.contentType, size, io.MultiReader(again, io.TeeReader(content, &read))))
		if err != nil {
			return err
		}
	}
	return nil
}
