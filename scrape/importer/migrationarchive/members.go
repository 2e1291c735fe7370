package migrationarchive

import (
	"archive/tar"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/importer/format"
)

// Members visits the files of a migration archive. A name is only ever compared, never used as a path.
type Members func(visit func(name string, size int64, content io.Reader) error) error

// InTar gives the members of a tar file, which open gives from its start.
func InTar(open func() (io.ReadCloser, error)) Members {
	return func(visit func(string, int64, io.Reader) error) error {
		file, err := open()
		if err != nil {
			return err
		}
		defer file.Close()
		for archive, left := tar.NewReader(file), int64(format.MaxUnpacked); ; {
			header, err := archive.Next()
			switch {
			case err == io.EOF:
				_, err := io.Copy(io.Discard, file) // The checksum is at the very end.
				return err
			case err != nil:
				return fmt.Errorf("it is damaged or cut short (%w). Download it again", err)
			case header.Size > left:
				return format.ErrUnpacked
			case header.Typeflag == tar.TypeReg:
				if err := visit(path.Clean(header.Name), header.Size, archive); err != nil {
					return err
				}
			}
			left -= header.Size
		}
	}
}

// InFolder gives the members of an archive that has been unpacked. It does not follow links.
func InFolder(dir string) Members {
	return func(visit func(string, int64, io.Reader) error) error {
		folder := os.DirFS(dir)
		return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case !entry.Type().IsRegular():
				return nil
			}
			info, err := entry.Info()
			if err != nil {
				return err
			}
			file, err := folder.Open(name)
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			return visit(name, info.Size(), file)
		})
	}
}

// numbered allows a folder before the name, as there is once an archive has been unpacked and packed again.
var numbered = regexp.MustCompile(`^(?:[^/]+/)?(?:pull_requests|issues|issue_comments|issue_events|` +
	`pull_request_review\w*?|` +
	`milestones|attachments|repository_files|repositories)_\d+\.json$`)

// IsFolder reports whether a folder is an unpacked archive.
func IsFolder(dir string) bool {
	entries, _ := os.ReadDir(dir) // What cannot be listed is reported as any other folder is.
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		// Other tools number their lists of repositories and issues too.
		return numbered.MatchString(e.Name()) && !strings.HasPrefix(e.Name(), "repositories_") &&
			!strings.HasPrefix(e.Name(), "issues_")
	})
}

// IsMember reports whether a file is one of an archive's numbered files that can hold something of a pull request.
func IsMember(start format.Outline) bool {
	kind := start.First.String("type")
	return start.First.InList && start.First.Has("url") &&
		(strings.HasPrefix(kind, "pull_request") || kind == "issue_comment" || kind == "issue_event")
}

// Alone gives a numbered file as an archive's only member.
func Alone(content io.Reader) Members {
	return func(visit func(string, int64, io.Reader) error) error {
		return visit("pull_requests_1.json", 0, content)
	}
}
