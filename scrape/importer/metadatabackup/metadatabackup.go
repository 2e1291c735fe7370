// Package metadatabackup reads the files that github-metadata-backup writes: REST's answers,
// one pull request to a file.
package metadatabackup

import (
	"errors"
	"fmt"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// Recognise reports whether a file is the backup of a pull request. That of an issue has the type "issue".
func Recognise(start format.Outline) bool {
	return !start.First.InList && (start.First.HasObject("pull") || start.First.String("type") == "pull")
}

// Parse reads one file.
func Parse(text []byte) (*model.Snapshot, error) {
	if err := decode.CheckJSON(text); err != nil {
		return nil, err
	}
	bundle, err := decodeBundle(text)
	if err != nil {
		return nil, fmt.Errorf("it looks like a backup of a pull request, but cannot be used: %w", err)
	}
	snapshot := bundle.Snapshot(model.Backup)
	snapshot.ReadAt = snapshot.LatestTime().Instant()
	// The tool decodes GitHub's replies and encodes them again, so a missing field may only be one that it does not
	// know.
	for i := range snapshot.Items {
		it := &snapshot.Items[i]
		it.Silent |= it.Empty() &^ (model.FieldBody | model.FieldActor)
	}
	if p := &snapshot.Pull; p.State == model.Merged {
		p.Silent |= p.Empty() & (model.FieldMergedBy | model.FieldMergeSHA)
	}
	return snapshot, nil
}

func decodeBundle(text []byte) (bundle rest.Bundle, err error) {
	if err := source.Decode(text, &bundle); err != nil {
		return bundle, err
	}
	if err := bundle.Check(); err != nil {
		return bundle, err
	}
	if bundle.Events == nil {
		return bundle, errors.New("it has no list of events")
	}
	return bundle, nil
}
