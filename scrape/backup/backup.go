// Package backup reads the files that github-metadata-backup writes: REST's answers, one pull request to a file.
package backup

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/scrape/internal/lenient"
	"github.com/prarchive/prarchive/scrape/rest"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/store/model"
)

// ErrOther means that a file is valid JSON but holds something else, as a backup's issues and its state.json do.
var ErrOther = errors.New("it is JSON, but no backup of a pull request, and holds no events")

// MaxDepth is how deeply JSON may nest. It is the decoder's own limit.
const MaxDepth = 10000

// Parse reads one file.
func Parse(text []byte) (*model.Snapshot, error) {
	var kind struct {
		Type string    `json:"type"`
		Pull *struct{} `json:"pull"`
	}
	if !lenient.Valid(text) {
		if severalValues(text) {
			return nil, fmt.Errorf("%w: of JSON Lines, import reads only GitHub's events", ErrOther)
		}
		err := source.Decode(text, new(jsontext.Value))
		if err != nil && strings.Contains(err.Error(), "max depth") {
			return nil, fmt.Errorf("its JSON is nested deeper than the limit of %d", MaxDepth)
		}
		return nil, fmt.Errorf("its JSON is damaged or cut short. Copy it again (%.200s)", fmt.Sprint(err))
	}
	if source.Decode(text, &kind) != nil || kind.Pull == nil && kind.Type != "pull" {
		return nil, ErrOther
	}
	bundle, err := decode(text)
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

func severalValues(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(text), lenient.Options)
	first, second := decoder.SkipValue(), decoder.SkipValue()
	return first == nil && second == nil
}

func decode(text []byte) (bundle rest.Bundle, err error) {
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
