// Package format holds what the readers of imported files share: how a file starts, the limits, fragments of REST's
// objects, and the destination of what they read.
package format

import (
	"fmt"
	"io"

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
	// PassOver reports the fault of one part of a file, if there is any.
	// It gives an error only if the import has to stop.
	PassOver func(part string, fault error) error
}
