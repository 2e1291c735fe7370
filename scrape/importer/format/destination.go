// Package format holds what the readers of imported files share: how a file starts, the limits, fragments of REST's
// objects, and the destination of what they read.
package format

import (
	"fmt"
	"io"
	"os"

	"github.com/prarchive/prarchive/store/model"
)

const (
	// MaxFile is the size of the largest file, member of a migration archive or captured page that is read into memory.
	MaxFile = 64 << 20
	// MaxUnpacked is the most that one file may unpack to.
	MaxUnpacked = 100 << 30
)

// ErrUnpacked means that a file is past MaxUnpacked.
var ErrUnpacked = fmt.Errorf("it unpacks to more than the limit of %d GiB. Split it", MaxUnpacked>>30)

// Destination receives what a file holds.
type Destination struct {
	// Wanted reports whether a repository, given as owner/name, is to be imported. Save asks it too.
	Wanted func(repo string) bool
	// Save takes one or more snapshots of the same pull request.
	Save func(...*model.Snapshot) error
	// SaveUpload keeps an attachment, if an archived text has its link.
	SaveUpload func(link, contentType string, size int64, content io.Reader) error
	// MissUpload makes a gap of an attachment whose bytes the file should have had.
	MissUpload   func(link, why string) error
	MergeArchive func(path string) error
	// SaveIssue keeps an issue, if a pull request closes it by the end of the import.
	SaveIssue func(host string, one model.Issue) error
	// SaveCode takes the folder of a git repository as the code of owner/name, if that is archived.
	SaveCode func(dir, repo string) error
	// PassOver reports the fault of one part of a file, if there is any.
	// It gives an error only if the import has to stop.
	PassOver func(part string, fault error) error
}

// Spool gives a temporary file. The caller closes and removes it.
func Spool() (*os.File, error) {
	file, err := os.CreateTemp("", "prarchive-import-")
	if err != nil {
		return nil, fmt.Errorf("%w. Set TMPDIR to a folder that can be written", err)
	}
	// With no name, not even a kill leaves the file behind. Windows refuses until it is closed.
	_ = os.Remove(file.Name())
	return file, nil
}
