// Package backup reads the files that github-metadata-backup writes: REST's answers, one pull request to a file.
package backup

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/jsonread"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// ErrOther means sound JSON that holds something else, as a backup's issues and its state.json do.
var ErrOther = errors.New("it is JSON, but not a pull request as github-metadata-backup writes one")

// MaxDepth is how deeply JSON may nest. It is the decoder's own limit.
const MaxDepth = 10000

// Parse reads one file.
func Parse(text []byte) (*model.Snapshot, error) {
	var kind struct {
		Type string    `json:"type"`
		Pull *struct{} `json:"pull"`
	}
	if !jsonread.Valid(text) {
		err := source.Decode(text, new(jsontext.Value))
		if err != nil && strings.Contains(err.Error(), "max depth") {
			return nil, fmt.Errorf("its JSON is nested deeper than the limit of %d", MaxDepth)
		}
		return nil, fmt.Errorf("its JSON is damaged or cut short. Copy it again (%.200s)", fmt.Sprint(err))
	}
	if source.Decode(text, &kind) != nil || kind.Pull == nil && kind.Type != "pull" {
		return nil, ErrOther
	}
	var bundle rest.Bundle
	err := source.Decode(text, &bundle)
	if err == nil {
		err = bundle.Check()
	}
	if err == nil && bundle.Events == nil {
		err = errors.New("it has no list of events")
	}
	if err != nil {
		return nil, fmt.Errorf("it looks like a backup of a pull request, but cannot be used: %w", err)
	}
	snapshot := bundle.Snapshot(model.Backup)
	snapshot.ReadAt = snapshot.LatestTime().Instant()
	// The tool writes its own structures out again, so a field that is missing there proves nothing.
	for i := range snapshot.Items {
		it := &snapshot.Items[i]
		it.Silent |= it.Empty() &^ (model.FieldBody | model.FieldActor)
	}
	if p := &snapshot.Pull; p.State == model.Merged {
		p.Silent |= p.Empty() & (model.FieldMergedBy | model.FieldMergeSHA)
	}
	return snapshot, nil
}
